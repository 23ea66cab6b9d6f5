"""Reads, builds and judges assembly that is annotated with its checks and faults, as docs/rules.md describes."""
import concurrent.futures
import dataclasses
import os
import pathlib
import re
import shlex
import tempfile

import support

INCLUDE = support.ROOT / "corpus/defects/include"
TEXT = 0x10000000  # as in faults.inc
ENGINE = ["--engine", os.environ["TRAMPCHECK_ENGINE"], "--rounds", "2"] if "TRAMPCHECK_ENGINE" in os.environ else []
FAULT = re.compile(r"(?P<name>\w+)(?: on (?P<targets>[\w ]+))?: (?P<rule>[\w-]+): (?P<message>.+)")


@dataclasses.dataclass(frozen=True)
class Specimen:
    """A stub with one fault switched on, or with none: the repaired twin of its faults."""
    path: pathlib.Path
    target: str
    options: tuple
    fault: str = None
    rule: str = None
    message: str = None
    symbols: tuple = ()  # more to define

    def __str__(self):
        return " ".join([self.path.name, self.target, self.fault or shlex.join(self.options), *self.symbols])

    def build(self, path):
        """Links it, and gives the guilty instruction's address, or None if no single one is guilty."""
        defined = [word for name in (self.target, self.fault, *self.symbols) if name
                   for word in ("--defsym", f"{name}=1")]
        support.link(self.target, self.path.read_text(), path, [f"-Ttext={TEXT:#x}"], ["-I", INCLUDE, *defined])
        found = self.fault and re.search(r": (\w+) .* guilty$", support.tool("readelf", "-sW", path), re.MULTILINE)
        return int(found[1], 16) if found else None


@dataclasses.dataclass
class Verdict:
    specimen: Specimen
    run: support.Run
    guilty: int

    @property
    def findings(self):
        """Those that the annotation asks for."""
        return [finding for finding in self.run.findings
                if finding["rule"] == self.specimen.rule and self.specimen.message in finding["message"]]

    @property
    def blames_guilty(self):
        return {int(finding.get("pc", "0"), 16) for finding in self.findings} == {self.guilty}


def read(path):
    specimens, targets, options = [], [], None
    text = re.sub(r"\n \* +(?=--)", " ", path.read_text())  # options may go on in the next line
    for word, rest in re.findall(r"\* @(\w+) (.*?)(?: \*/)?$", text, re.MULTILINE):
        if word == "targets":
            targets = rest.split()
        elif word == "check":
            options = tuple(shlex.split(rest))
            specimens += [Specimen(path, target, options) for target in targets]
        elif word == "fault" and (fault := FAULT.fullmatch(rest)):
            specimens += [Specimen(path, target, options, fault["name"], fault["rule"], fault["message"])
                          for target in (fault["targets"].split() if fault["targets"] else targets)]
        else:
            raise ValueError(f"{path}: cannot read '@{word} {rest}'")
    return specimens


def read_all(folder):
    return [specimen for path in sorted(folder.glob("*.s")) for specimen in read(path)]


def judge(specimen):
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "stub.elf")
        guilty = specimen.build(path)
        run = support.judge("check", path, *specimen.options, *ENGINE, "--jobs", 1, cwd=specimen.path.parent)
    return Verdict(specimen, run, guilty)


def judge_all(specimens):
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(judge, specimens))


class TestCase(support.TestCase):
    """A subclass sets `verdicts`."""
    verdicts = []

    def assert_twins_pass(self):
        for verdict in self.verdicts:
            if not verdict.specimen.fault:
                with self.subTest(str(verdict.specimen)):
                    self.assert_status(verdict.run, 0)

    def assert_faults_are_caught(self):
        for verdict in self.verdicts:
            if verdict.specimen.fault:
                with self.subTest(str(verdict.specimen)):
                    self.assert_status(verdict.run, 1)
                    self.assertTrue(verdict.findings, verdict.run.output)
