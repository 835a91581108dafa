# Paper B's tuning and consensus.
