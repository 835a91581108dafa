"""Where each file goes. The rules take their patterns from here, by leaving the defaults, and the plan its paths."""

from dataclasses import dataclass

_EXPERIMENT = "{study}/{experiment}"


@dataclass(frozen=True)
class Layout:
    """An experiment is named as `study/name`.

    >>> layout = Layout("results", "logs")
    >>> layout.scores(), layout.scores("study_a/random")
    ('results/{study}/scores/{experiment}.tsv', 'results/study_a/scores/random.tsv')
    """

    results: str
    logs: str

    def public(self, dataset: str = "{dataset}") -> str:
        return f"{self.results}/public/{dataset}"

    def batch(self, file: str, experiment: str = _EXPERIMENT, batch: int | str = "{batch}") -> str:
        return f"{self.results}/work/{experiment}/{batch}/{file}.parquet"

    def batch_log(self, file: str) -> str:
        return self.log(f"{_EXPERIMENT}/{{batch}}/{file}")

    def scores(self, experiment: str = _EXPERIMENT) -> str:
        study, _, name = experiment.partition("/")
        return f"{self.results}/{study}/scores/{name}.tsv"

    def parameters(self, experiment: str = _EXPERIMENT) -> str:
        return f"{self.results}/work/{experiment}/parameters.parquet"

    def claims(self, study: str, output: str) -> str:
        return f"{self.results}/work/claims/{study}/{output}.json"

    def dataset(self, file: str) -> str:
        return f"{self.results}/datasets/{{dataset}}/{{method}}/{file}"

    def result(self, path: str) -> str:
        return f"{self.results}/{path}"

    def log(self, file: str) -> str:
        return f"{self.logs}/{file}"
