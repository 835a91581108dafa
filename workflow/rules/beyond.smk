# Steps of the study beyond the papers.
