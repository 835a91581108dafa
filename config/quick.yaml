# Every study at the size of its `miniature` blocks, through the real rules. Results go to results/quick/.
miniature: true
