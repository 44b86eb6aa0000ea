"""report.html, opened from disk in Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from command import run
from samples import photograph, save

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *(
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ),
]
HOSTILE = "<img src=x onerror=\"window.hacked=1\"><!--<script> 'a' #?%41&amp;.png"
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const click = (selector) => document.querySelector(selector).click();
const cells = (selector) => all(selector).map((cell) => cell.textContent);
const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
"""


def browse(folder, steps):
    """Runs the steps in the page as a user would click them, and gives what they return."""
    script = f"""<script>{HELPERS}
        (async () => {{ {steps} }})().catch(String).then((seen) => (document.title = JSON.stringify(seen)));
    </script>"""
    page = folder / "driven.html"
    page.write_bytes((folder / "report.html").read_bytes() + script.encode())
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    options = [f"--user-data-dir={folder / 'profile'}", "--virtual-time-budget=20000", "--dump-dom"]
    dom = subprocess.run(
        [CHROMIUM, *FLAGS, *sandbox, *options, page.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_page_lists_sorts_and_draws(inputs, out):
    save(inputs / HOSTILE)
    save(inputs / "a.png", photograph()[:110])
    save(inputs / "y-blank.png", np.zeros((64, 64), np.uint8))
    (inputs / "z-broken.png").touch()
    run("segment", *os.listdir(inputs), "-o", out, cwd=inputs, status=1)
    seen = browse(
        out,
        """
        const seen = { first: cells("td.input"), histograms: cells("figcaption") };
        click("#column-total_length button");
        click("#column-total_length button");
        seen.sorted = cells("td.input");
        all("td img").forEach((thumbnail) => (thumbnail.loading = "eager"));
        click("tbody tr");
        await pause();
        seen.thumbnails = all("td img").filter((thumbnail) => thumbnail.naturalWidth > 0).length;
        seen.title = cells("#viewer-title")[0];
        const context = document.querySelector("canvas").getContext("2d");
        for (const mode of ["off", "vessels", "width", "tortuosity"]) {
          const colours = new Set();
          let picture = 0;
          context.lineTo = () => colours.add(context.strokeStyle);
          context.drawImage = (image) => (picture = image.naturalWidth);
          click(`[value=${mode}]`);
          seen[mode] = [picture, Math.min(colours.size, 2)];
        }
        return { ...seen, hacked: "hacked" in window };
        """,
    )
    assert seen["first"][0] == "z-broken.png" and seen["first"].index("y-blank.png") <= 3
    assert seen["sorted"] == [HOSTILE, "a.png", "y-blank.png", "z-broken.png"]
    assert {"vessel density", "mean width (px)", "arc over chord"} <= set(seen["histograms"])
    assert (seen["title"], seen["thumbnails"], seen["hacked"]) == (HOSTILE, 3, False)
    modes = [seen[mode] for mode in ("off", "vessels", "width", "tortuosity")]
    assert modes == [[240, 0], [240, 1], [240, 2], [240, 2]]


def test_page_stays_light_with_ten_thousand_rows(clean, out):
    shutil.copytree(clean, out)
    records = out / ".vesseltubes/records"
    record = json.loads((records / "clean.json").read_text()) | {"parameters": "{}"}
    for i in range(9999):
        flag = "blurred" if i == 5000 else ""
        row = {"input": f"{i}.png", "status": "ok", "total_length": 1000 + i, "quality_flag": flag}
        (records / f"{i}.json").write_text(json.dumps(record | {"source": str(i), "row": row}))
    run("segment", clean.parent / "images", "-o", out)
    seen = browse(
        out,
        """
        const seen = { counts: cells("#counts")[0], first: cells("td.input")[0], elements: all("*").length };
        click("#column-total_length button");
        click("#column-total_length button");
        click("#next-page");
        seen.second_page = cells("td.input")[0];
        Object.assign(document.querySelector("#search"), { value: "4321" }).dispatchEvent(new Event("input"));
        return { ...seen, found: cells("td.input") };
        """,
    )
    assert seen["counts"].startswith("10000 in all") and seen["elements"] < 3000
    assert (seen["first"], seen["second_page"], seen["found"]) == ("5000.png", "9898.png", ["4321.png"])
