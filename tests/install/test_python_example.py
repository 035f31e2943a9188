"""The Python example runs from an installed wheel."""

from conftest import BUILD, CHECKOUT, call
from test_wheel import OFFLINE, PIP, environment_with


def test_the_python_example(run, examples, tmp_path):
    call(*PIP, "wheel", *OFFLINE, f"--config-settings=build-dir={BUILD}", "-w", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("tare_lang-*.whl")
    venv = environment_with(wheel, tmp_path / "venv")
    printed = run(venv / "bin/python", examples / "embed/python/price.py")
    for words in [
        "footman          150           148\n",
        "The checks pass: True\n",
        "With dearer hit points, knight fails",
        "imp should cost 30 gold\nogre should cost 345 gold\n",
        "The ogre is fair at 5.83 gold",
        "did you mean `price`?",
    ]:
        assert words in printed
