"""Commits, from what git really prints."""

import pytest

from repository import Repository, git
from session_outline.model.commits import commits_in


def test_first_ordinary_detached_and_amended_commits(tmp_path):
    git(tmp_path, "init", "--quiet")

    def run(*words):
        return f"git {' '.join(words)}", git(tmp_path, *words, "--allow-empty")

    runs = [run("commit", "-m", "First"), run("commit", "-m", "Secnod"), run("commit", "--amend", "-m", "[x] Second")]
    git(tmp_path, "checkout", "--quiet", "--detach")
    runs.append(run("-c", "color.ui=false", "commit", "-m", "Third"))
    logged = git(tmp_path, "log", "--reverse", "--format=%h %s").splitlines()
    assert [" ".join(commit) for commit in commits_in(runs)] == logged


def test_a_quiet_commit_that_the_command_then_lists(tmp_path):
    commit = Repository(tmp_path).commit("Add tax")
    run = 'git commit -qm "Add tax" && git log --oneline', git(tmp_path, "log", "--oneline")
    assert commits_in([run]) == [(commit[:7], "Add tax")]


def test_amending_an_unseen_commit_leaves_the_one_before_it():
    runs = [
        ("git commit -m A", "[main aaaaaaa] A"),
        ("git commit -qm B", ""),
        ("git commit --amend", "[main ccccccc] C"),
    ]
    assert [commit.subject for commit in commits_in(runs)] == ["A", "C"]


@pytest.mark.parametrize(
    "run",
    [
        ("cat notes.log", "[main 1234567] Quoted"),
        ("git log --oneline", "1234567 Older"),
        ('git commit -qm "New"; git log --oneline', "hook failed\n1234567 Older"),
        ('git commit -m "Same"; git log --oneline', "nothing to commit\n1234567 Same"),
    ],
)
def test_what_only_looks_like_one(run):
    assert commits_in([run]) == []
