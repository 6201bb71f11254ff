"""Learn what each kind of word costs in speaking of everyday things, and write things.toml.

    python fitting/things.py CORPUS...

The shipped numbers come from RefCOCO's validation phrases with COCO's boxes and labels, and from
167 photographs with phrases of RefCOCO, RefCOCO+ and RefCOCOg. The last quarter of each is left
out. It takes a minute.
"""

import sys

import msgspec

from singleout.adaptation.training import TrainingData
from singleout.evaluate import Judging, read_corpus
from singleout.fuzzy import load_vocabulary
from singleout.fuzzy.vocabulary import BUILT_IN

HEADING = """\
# What each kind of word, and each term on top of its kind, costs in a description of an everyday
# thing. Written by fitting/things.py, from how often people use them in RefCOCO (Kazemzadeh et al.
# 2014; Yu et al. 2016; Mao et al. 2016).
"""

if __name__ == "__main__":
    unpriced = msgspec.structs.replace(load_vocabulary(), thing_costs={})
    training = TrainingData(Judging(vocabulary=unpriced))
    for corpus in sys.argv[1:]:
        training.read(read_corpus(corpus))
    tables = {"version": 1, "extends": [], "thing_costs": training.usage.costs()}
    (BUILT_IN / "things.toml").write_bytes(HEADING.encode() + msgspec.toml.encode(tables))
