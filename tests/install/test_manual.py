"""The man page and the completions, as `man` and each shell use them."""

import re
import shlex

import pytest

# Each is what has been typed, and all that completes it.
COMPLETIONS = [
    ("tare ex", ["explain", "export"]),
    ("tare check rules.tare --li", ["--limit"]),
    ("tare check rules.tare --format j", ["json", "junit"]),
    ("tare run rules.tare --engine ", ["auto", "interp", "jit"]),
    ("tare init --engi", []),
]

# Completion needs a terminal, so this types into a second zsh and has it log what is offered.
ZSH_DRIVER = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D; source setup.zsh"
zpty -w -n shell "$2"$'\t'
while zpty -r shell line; do :; done
"""
ZSH_SETUP = r"""
compadd() {
  if ((${@[(I)-[OAD]]} == 0)); then
    local -a found
    builtin compadd -O found "$@"
    print -l -- $found >> offered
  fi
  builtin compadd "$@"
}
finish() { exit }
complete-and-finish() { zle complete-word; BUFFER=finish; zle accept-line }
zle -N complete-and-finish
bindkey '^I' complete-and-finish
"""


def test_the_man_page_has_every_command_option_and_example(run, prefix):
    env = {"MANPATH": prefix / "share/man", "MANWIDTH": 300, "LC_ALL": "C.UTF-8"}
    page = run("sh", "-c", "man --warnings tare 2>&1", env=env)
    assert page.startswith("TARE(1)")
    commands = re.findall(r"^  (\w+)  ", run(prefix / "bin/tare", "--help"), re.MULTILINE)
    assert "check" in commands
    for command in commands:
        text = run(prefix / "bin/tare", command, "--help")
        for part in re.findall(r"--[a-z-]+|^  tare .*", text, re.MULTILINE):
            assert part.strip() in page


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *COMPLETIONS,
        ("tare rules.tare --thr", ["--threads"]),
        ("tare check rules.tare --format = ju", ["junit"]),
        ("tare export rules.tare units -o ", []),
    ],
)
def test_bash(run, prefix, line, expected):
    words = line.split(" ")
    script = f"""source "$0"; COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}
        $(complete -p tare | sed 's/.*-F //') "$1" "$2"; echo "${{COMPREPLY[@]}}" """
    file = prefix / "share/bash-completion/completions/tare"
    assert sorted(run("bash", "-c", script, file, words[-1], words[-2]).split()) == expected


@pytest.mark.parametrize(("line", "expected"), COMPLETIONS)
def test_fish(run, prefix, tmp_path, line, expected):
    file = prefix / "share/fish/vendor_completions.d/tare.fish"
    script = "source $argv[1]; complete -C $argv[2]"
    offered = run("fish", "--no-config", "-c", script, file, line, env={"HOME": tmp_path})
    assert sorted(entry.split("\t")[0] for entry in offered.splitlines()) == expected


@pytest.mark.parametrize(("line", "expected"), COMPLETIONS[:4])
def test_zsh(run, prefix, tmp_path, line, expected):
    (tmp_path / "setup.zsh").write_text(ZSH_SETUP)
    folder = prefix / "share/zsh/vendor-completions"
    run("timeout", "60", "zsh", "-f", "-c", ZSH_DRIVER, "zsh", folder, line)
    assert sorted(set((tmp_path / "offered").read_text().split())) == expected
