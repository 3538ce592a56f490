"""A study with the same awkward words wherever a user may write some."""

import json

import prereg
from tests.support import write_study

HOSTILE = (
    '=1+1</script></style></text><img src="file:///no/such.png"><x-evil>{{ 7*191 }}{% raw '
    "%}\x1b[2J\u202e\n::error::\n##[error]"
)


def hostile_study(folder, text=HOSTILE):
    rule = {"sd": "k", "because": text}
    test = {"effect": "a", "predict": "positive", "h1": rule, "also": [rule]}
    test |= dict.fromkeys(("hypothesis", "question", "theory_at_risk"), text)
    test["interpretation"] = dict.fromkeys(("h1", "h0", "inconclusive"), text)
    level = text.split("\n")[0].replace('"', "")
    plan = {"prereg": 1, "threshold": 3, "likelihood": "normal", "title": text, "notes": text}
    plan |= {"authors": [text], "tests": {"t": test}, "sampling": {"n": 9, "because": text}}
    plan["tables"] = {
        "d": {"participant": "row_number", "steps": [{"keep": "x > 0", "because": text}]}
    }
    plan["quantities"] = {
        "a": {"label": text, "unit": text},
        "k": {"value": 3, "source": text},
        "m": {"from": "d", "mean": "x", "between": {"g": {level: 1, "b": -1}}},
    }
    observed = {"a": {"estimate": 3, "se": 1, "source": text}, "d": {"files": "d.csv"}}
    write_study(
        folder, json.dumps(plan, ensure_ascii=False), json.dumps(observed, ensure_ascii=False)
    )
    (folder / "d.csv").write_text(f"g,x\n{level},1\n{level},2\nb,3\nb,5\n", "utf-8")
    prereg.freeze(folder)
    plan |= {
        "threshold": 6,
        "deviations": [{"at": "threshold", "why": text, "when": "after-results", "impact": text}],
    }
    return write_study(folder, json.dumps(plan, ensure_ascii=False))
