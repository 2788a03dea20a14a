"""Take the manual's pictures, by doing its four jobs in a real window."""

import importlib
import subprocess
from pathlib import Path

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "images"


def main() -> None:
    # By name, since the tests have no types to check.
    driver, jobs = (importlib.import_module(f"tests.window.{name}") for name in ("driver", "jobs"))
    with driver.Window(1600, 1150) as window:
        for job in (jobs.printing, jobs.scan, jobs.modelling, jobs.survey):
            window.run(job, str(PICTURES))
    subprocess.run(["mogrify", "-strip", "+dither", "-colors", "255", *sorted(PICTURES.glob("*.png"))], check=True)


if __name__ == "__main__":
    main()
