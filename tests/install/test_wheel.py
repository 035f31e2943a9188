"""The wheel gives `import tare` and the `tare` command in a fresh environment."""

import sys
import sysconfig
import tarfile

import pytest
from conftest import BUILD, CHECKOUT, call

PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps"]


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """Has the wheel, which is made from the source archive so that both are tested."""
    folder = tmp_path_factory.mktemp("wheel")
    script = "import sys, tare_backend; print(tare_backend.build_sdist(sys.argv[1]))"
    name = call(sys.executable, "-B", "-c", script, folder, cwd=CHECKOUT / "tools/python/backend")
    sdist = folder / name.strip()
    with tarfile.open(sdist) as archive:
        tops = {member.split("/")[1] for member in archive.getnames()}
    assert {"PKG-INFO", "CMakeLists.txt", "runtime"} <= tops and not {"build", ".git"} & tops

    call(*PIP, "wheel", *OFFLINE, f"--config-settings=build-dir={BUILD}", "-w", folder, sdist)
    [wheel] = folder.glob("tare_lang-*.whl")
    venv = folder / "venv"
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    call(*PIP, "--python", venv / "bin/python", "install", *OFFLINE, wheel)
    return venv


def test_the_module_needs_no_other_package(run, venv):
    script = """import importlib.metadata, importlib.resources, tare
print(tare.compile("let x = 6 * 7").eval("x") == 42)
print((importlib.resources.files("tare") / "py.typed").is_file())
print("tare", importlib.metadata.version("tare-lang"))"""
    version = run(venv / "bin/tare", "--version")
    assert run(venv / "bin/python", "-c", script) == f"True\nTrue\n{version}"


def test_the_command(run, venv):
    assert run(venv / "bin/tare", "eval", "sum(x * x for x in 1..3)", "--engine", "jit") == "14\n"
    run(venv / "bin/tare", "run", "absent.tare", status=2)


def test_the_example(run, venv, examples):
    # NumPy and the rest are borrowed from the tests' own environment.
    env = {"PYTHONPATH": sysconfig.get_path("purelib")}
    printed = run(venv / "bin/python", examples / "embed/python/price.py", env=env)
    assert "footman" in printed
