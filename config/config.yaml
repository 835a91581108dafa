# The papers' full sizes are in studies/, and their printed values in claims/. README.md explains every key.
seed: 0
results: results
batch_size: 200
miniature: false
public_data: null
require_public_data: false
datasets: {}
studies:
  study_a:
    title: "Paper A: DL-MRA (Sarmah et al. 2022)"
  study_b:
    title: "Paper B: an upper bound? (Vashishtha et al. 2015)"
  beyond:
    title: Beyond the papers
  measured:
    title: Measured time courses
