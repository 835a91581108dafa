usage:
  mandatory-flags:
    desc: None are needed. Add --config miniature=true for a quick run.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
