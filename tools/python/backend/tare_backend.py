"""Builds the `tare-lang` wheel with CMake and the standard library alone (PEP 517).

The config setting `build-dir` names a folder that is already built, which is packed as it is.
Without it Tare is built afresh, with the options in $CMAKE_ARGS.
"""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

Settings = dict[str, str] | None

ROOT = Path(__file__).resolve().parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = re.findall(r"project\(tare VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
STEM = f"{PROJECT['name'].replace('-', '_')}-{VERSION}"
# The package calls the library through ctypes, so it suits any Python 3.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())


def _metadata() -> str:
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"License-Expression: {PROJECT['license']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
        *(f"License-File: {name}" for name in PROJECT["license-files"]),
        *(f"Classifier: {name}" for name in PROJECT["classifiers"]),
        *(f"Requires-Dist: {need}" for need in PROJECT.get("dependencies", [])),
    ]
    for extra, needs in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join([*lines, "", (ROOT / PROJECT["readme"]).read_text("utf-8")])


def _cmake(*arguments: str | Path) -> None:
    if shutil.which("cmake") is None or subprocess.run(["cmake", *arguments]).returncode != 0:
        lines = (ROOT / "scripts/packages.txt").read_text().splitlines()
        needs = " ".join(line.split()[1] for line in lines if line.startswith("build "))
        raise SystemExit(
            f"error: `cmake {shlex.join(map(str, arguments))}` failed\n"
            f"help: Tare needs these packages, as Debian 12 names them: {needs}"
        )


def _build(folder: Path) -> Path:
    generator = ["-GNinja"] if shutil.which("ninja") else []
    options = [
        "-DTARE_BUILD_TESTS=OFF",
        "-DTARE_BUILD_BENCH=OFF",
        # Libraries outside the system's folders must still be found once it is installed.
        "-DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON",
        *shlex.split(os.environ.get("CMAKE_ARGS", "")),
    ]
    _cmake("-S", ROOT, "-B", folder, *generator, *options)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    _cmake("--build", folder, "--parallel", jobs, "--target", "tare_runtime")
    return folder


def _install_native(build: Path, native: Path) -> None:
    _cmake("--install", build, "--prefix", native, "--component", "runtime", "--strip")
    shutil.rmtree(native / "share")
    # A wheel cannot hold links, so the library keeps only its plain name.
    library = native / "lib/libtare.so"
    library.resolve().replace(library)
    for link in library.parent.glob("libtare.so.*"):
        link.unlink()


def _pack(folder: Path, wheel: Path) -> None:
    record_name = f"{STEM}.dist-info/RECORD"
    record = ""
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            name, content = path.relative_to(folder).as_posix(), path.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record += f"{name},sha256={digest.decode()},{len(content)}\n"
            archive.write(path, name)
        archive.writestr(record_name, f"{record}{record_name},,\n")


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    info = Path(metadata_directory, f"{STEM}.dist-info")
    (info / "licenses").mkdir(parents=True, exist_ok=True)
    for name in PROJECT["license-files"]:
        shutil.copy(ROOT / name, info / "licenses")
    (info / "METADATA").write_text(_metadata(), "utf-8")
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: tare_backend\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    scripts = "".join(f"{name} = {entry}\n" for name, entry in PROJECT["scripts"].items())
    (info / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")
    return info.name


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = config_settings or {}
    # A misspelt setting would otherwise cost a whole build.
    if unknown := sorted(settings.keys() - {"build-dir"}):
        raise SystemExit(f"error: there is no setting `{unknown[0]}`\nhelp: there is `build-dir`")
    built = ROOT / settings["build-dir"] if settings else None
    if built and not (built / "CMakeCache.txt").is_file():
        raise SystemExit(
            f"error: `{built}` is not a build folder\n"
            "help: leave out `build-dir` to have Tare built afresh"
        )
    wheel = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        build = built or _build(Path(scratch, "build"))
        contents = Path(scratch, "wheel")
        unwanted = shutil.ignore_patterns("__pycache__", "_native", ".*")
        shutil.copytree(ROOT / "tools/python/tare", contents / "tare", ignore=unwanted)
        _install_native(build, contents / "tare/_native")
        prepare_metadata_for_build_wheel(str(contents))
        _pack(contents, wheel)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    def without_caches(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        name = Path(member.name).name
        return None if name == "__pycache__" or name.startswith(".") else member

    sdist = Path(sdist_directory, f"{STEM}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive, tempfile.TemporaryDirectory() as scratch:
        for path in sorted(ROOT.iterdir()):
            if not path.name.startswith(("build", "dist", "PKG-INFO")):
                archive.add(path, f"{STEM}/{path.name}", filter=without_caches)
        info = Path(scratch, "PKG-INFO")
        info.write_text(_metadata(), "utf-8")
        archive.add(info, f"{STEM}/PKG-INFO")
    return sdist.name
