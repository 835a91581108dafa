"""What the steps of the workflow share: the plan made from config, the tables between stages, and seeds."""
