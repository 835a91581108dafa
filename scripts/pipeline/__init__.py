"""What the steps of the workflow share: the plan made from config, the tables between stages, and seeds."""

import gc

# A step lives for seconds. By default the collector would spend a tenth of them on the modules that it imports.
gc.set_threshold(200_000)
