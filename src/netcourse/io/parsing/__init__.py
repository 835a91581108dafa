"""The steps of `netcourse.read`, each of which hands on to the next and never back.

1. Cells: `sheets` opens files, and `finding` finds the table on each sheet.
2. Roles: `formats` recasts other programs' files, and `roles` says what each column holds. All the words that a guess
   rests on stand in `vocabulary`.
3. Samples: `layouts`, `sample_sheets` and `annotated` give a row of values and a description for each sample.
4. Courses: `grouping` sorts the samples into experiments, and `assembly` lays out their replicates.
5. Values: `scales` settles what the numbers are, and `selection` which nodes are kept.
"""
