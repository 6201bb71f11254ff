"""The experiment of Gatt et al. (2018): build it, run it in a browser, analyse it, replicate it."""

from singleout.study.building import build
from singleout.study.replication import Replication, replicate
from singleout.study.report import Report, analyze
from singleout.study.simulation import simulate

__all__ = ["Replication", "Report", "analyze", "build", "replicate", "simulate"]
