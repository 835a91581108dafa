import shutil

import pytest

from netcourse.io import public


@pytest.mark.slow
def test_a_failed_download_job_keeps_the_files_that_it_verified(real_workflow, public_data):
    mirror = real_workflow.folder / "mirror"
    public.fetch("hela", mirror, public_data)
    first, *_, last = public.files("hela")
    real_workflow.environment["NETCOURSE_DATA"] = str(mirror)

    (mirror / last).unlink()
    real_workflow.run("results/public/hela", succeeds=False)
    shutil.copyfile(public_data / last, mirror / last)
    (mirror / first).unlink()
    real_workflow.run("results/public/hela")
    assert all((real_workflow.folder / "results/public/hela" / file).is_file() for file in public.files("hela"))
