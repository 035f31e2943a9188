"""pip gives `import tare` and the `tare` command in a fresh environment."""

import os
import sys
import tarfile

import pytest
from conftest import BUILD, CHECKOUT, call

PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps"]
BACKEND = CHECKOUT / "tools/python/backend"


def environment_with(package, folder):
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    call(*PIP, "--python", folder / "bin/python", "install", *OFFLINE, package)
    return folder


def check_module_and_command(run, venv):
    script = """import importlib.metadata, importlib.resources, tare
print(tare.compile("let x = 6 * 7").eval("x") == 42)
print((importlib.resources.files("tare") / "py.typed").is_file())
print("tare", importlib.metadata.version("tare-lang"))"""
    version = run(venv / "bin/tare", "--version")
    assert run(venv / "bin/python", "-c", script) == f"True\nTrue\n{version}"
    assert run(venv / "bin/tare", "eval", "sum(x * x for x in 1..3)", "--engine", "jit") == "14\n"
    run(venv / "bin/tare", "run", "absent.tare", status=2)


def test_a_wheel(run, tmp_path):
    """It is made from the source archive, so that both are tested."""
    script = "import sys, tare_backend; print(tare_backend.build_sdist(sys.argv[1]))"
    sdist = tmp_path / call(sys.executable, "-B", "-c", script, tmp_path, cwd=BACKEND).strip()
    with tarfile.open(sdist) as archive:
        tops = {member.split("/")[1] for member in archive.getnames()}
    assert {"PKG-INFO", "CMakeLists.txt", "runtime"} <= tops and not {"build", ".git"} & tops

    call(*PIP, "wheel", *OFFLINE, f"--config-settings=build-dir={BUILD}", "-w", tmp_path, sdist)
    [wheel] = tmp_path.glob("tare_lang-*.whl")
    check_module_and_command(run, environment_with(wheel, tmp_path / "venv"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"build_dir": "build"}, "there is no setting `build_dir`"),
        ({"build-dir": "docs"}, "docs` is not a build folder"),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, settings, message):
    script = f"""import tare_backend
try:
    tare_backend.build_wheel({str(tmp_path)!r}, {settings})
except SystemExit as stop:
    print(stop)"""
    assert message in call(sys.executable, "-B", "-c", script, cwd=BACKEND)


@pytest.mark.skipif(
    os.environ.get("TARE_TEST_PIP_GIT") != "1", reason="a whole build; set TARE_TEST_PIP_GIT=1"
)
def test_installing_from_a_git_url(run, git_url, tmp_path):
    check_module_and_command(run, environment_with(f"git+{git_url}", tmp_path / "venv"))
