"""How soon the board opens on a long mission, and shows a search and a correction there.

python benchmarks/long_board.py [FOLDER]    # a FOLDER keeps the mission for the next run
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from traffic import turns

sys.path.append(str(Path(__file__).resolve().parent.parent / "deploy" / "local"))
from local_service import Server

HISTORY, RUNS = 20_000, 7
SEARCHES = ("engine", "second floor", "keller", "copy", "wasser", "the roof", "person")
# Measured in the page, from the input to the frame that shows its result.
TIMED = """async ([act, isShown]) => {
  const $ = (selector) => document.querySelector(selector);
  const started = performance.now();
  eval(act);
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - started > 30_000) throw new Error(`never shown: ${isShown}`);
  } while (!eval(isShown));
  return (performance.now() - started) / 1000;
}"""


def opening(browser, url):
    page = browser.new_page(bypass_csp=True)
    page.add_init_script("localStorage.name = 'Benchmark'")
    started = time.perf_counter()
    page.goto(f"{url}/?mission=long")
    page.wait_for_selector(f'li[data-turn="{HISTORY - 1}"]')
    page.wait_for_selector("#tasks li")
    return page, time.perf_counter() - started


def search(page, words):
    typing = f"$('#filter').q.value = {words!r}; $('#filter').dispatchEvent(new Event('input'))"
    return page.evaluate(TIMED, [typing, "$('#results [data-turn]')"])


def correction(page):
    mark = page.locator("#units [aria-pressed=false][data-type^='unit.']").first
    which = f"#units [data-unit={mark.get_attribute('data-unit')!r}]"
    button = f'$("{which}[data-type={mark.get_attribute("data-type")!r}]")'
    return page.evaluate(TIMED, [f"{button}.click()", f"{button}.ariaPressed === 'true'"])


def amendment_and_undo(page, words):
    page.locator("#results [data-action=amend]").first.click()
    page.fill("#amending [name=text]", f"{words} amended{time.time_ns()}")
    shown = f"$('#results').textContent.includes({page.input_value('#amending [name=text]')!r})"
    seconds = page.evaluate(TIMED, ["$('#amending .primary').click()", shown])
    page.wait_for_selector("dialog", state="detached")
    undo = "$('#notice [data-action=undo]').click()"
    return seconds, page.evaluate(TIMED, [undo, f"!{shown}"])


def measure(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with Server(folder) as server, sync_playwright() as playwright:
        if not server.get("/api/missions"):
            traffic = [turn | {"mission": "long"} for turn in turns(HISTORY)]
            for start in range(0, HISTORY, 500):
                assert server.post(traffic[start : start + 500], "?recording=true")[0] == 200
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        time.sleep(2)
        page, seconds = opening(browser, server.url)
        print(f"the board first opens on {HISTORY:,} turns in {seconds:.2f} s")
        taken = defaultdict(list)
        for words in SEARCHES[:RUNS]:
            page.close()
            page, seconds = opening(browser, server.url)
            taken["opening again"].append(seconds)
            time.sleep(0.5)
            taken["a correction"].append(correction(page))
            taken["a search"].append(search(page, words))
            amended, undone = amendment_and_undo(page, words)
            taken["an amendment"].append(amended)
            taken["an undo"].append(undone)
        for name, seconds in taken.items():
            print(f"{name}: median {median(seconds):.2f} s, longest of {RUNS} {max(seconds):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
