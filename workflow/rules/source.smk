# Finds the project's library, scripts and default config, in a folder or in git.
import io
import os
import sys
import tarfile
import tempfile
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.sourcecache import HostingProviderFile, LocalGitFile, LocalSourceFile


def unpacked(repository, revision):
    """A commit's files. Snakemake fetches a module from git file by file, but Python imports only from a folder."""
    commit = repository.commit(revision).hexsha
    folder = Path(".snakemake", "netcourse", commit).resolve()
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        repository.archive(packed := io.BytesIO(), commit)
        packed.seek(0)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, tarfile.open(fileobj=packed) as archive:
            archive.extractall(Path(scratch, commit), filter="data")
            Path(scratch, commit).rename(folder)
    return folder, commit


def project_files(rules):
    """The root, and the commit if it is unpacked from git, given where these rules came from."""
    if isinstance(rules, LocalSourceFile):
        return Path(rules).resolve().parents[1], None
    if isinstance(rules, LocalGitFile):
        import git  # not above, since the import fails where git is not installed

        repository = git.Repo(rules.repo_path)
    elif isinstance(rules, HostingProviderFile):
        repository = rules.hosted_repo.repo
    else:
        raise WorkflowError("Name netcourse's Snakefile by a path, or with github(), gitlab() or gitfile().")
    folder, commit = unpacked(repository, rules.ref)
    return (folder / rules.path).parents[1], commit


def step(script):
    """A step's script. Under gitfile(), Snakemake 9.27 fails on any that is not named by its address in git."""
    if isinstance(RULES, LocalGitFile):
        return str(RULES.join(f"../../scripts/{script}.py"))
    return str(ROOT / "scripts" / f"{script}.py")


if sys.version_info < (3, 14):
    raise WorkflowError("netcourse needs a Snakemake that runs on Python 3.14 or later.")

RULES = workflow.current_basedir
ROOT, COMMIT = project_files(RULES)
ENVIRONMENT = str(ROOT / "envs" / "netcourse.yaml")

# The project's own code comes first, here and in every job, conda's included. An installed workflow has no src/.
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "src")]
job_path = [str(ROOT / "src"), COMMIT and str(ROOT / "scripts"), os.environ.get("PYTHONPATH")]
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, job_path)))
