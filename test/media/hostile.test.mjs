import assert from "node:assert/strict";
import { test } from "node:test";
import { pause } from "../support/machine.mjs";
import { useWebview } from "../support/webview.mjs";

const it = useWebview();
const EVIL = `"'><img src=http://evil.test/a onerror="window.ran=1"><script>window.ran=1</script> ![a](http://evil.test/b) [c](javascript:window.ran=1)`;
const ACTIVE =
  "main :is(script, iframe, style, svg, object, form, img:not([src^='data:image/png']), [onerror], a[href]:not([href^='http']))";

test("markup in every field stays text: nothing runs and no request leaves", async () => {
  const { transcript, page } = it;
  transcript.extra = { gitBranch: EVIL, forkedFrom: { sessionId: EVIL } };
  transcript
    .raw({ type: "custom-title", customTitle: EVIL })
    .raw({ type: "pr-link", prUrl: "javascript:window.ran=1" });
  const images = ["iVBORw0KGgo=", btoa("<svg onload='window.ran=1'/>"), EVIL].map((data) => ({
    type: "image",
    source: { media_type: EVIL, data },
  }));
  transcript
    .user([{ type: "text", text: EVIL }, ...images])
    .think(EVIL)
    .say(EVIL)
    .call(EVIL, { command: EVIL, [EVIL]: EVIL }, EVIL);
  transcript.call("Write", { file_path: EVIL, content: EVIL }, EVIL).call("ExitPlanMode", { plan: EVIL }, EVIL);
  transcript.call("TodoWrite", { todos: [{ content: EVIL, status: EVIL }] }, EVIL);
  transcript.call("AskUserQuestion", { questions: [{ question: EVIL }] }, EVIL, { answers: { [EVIL]: EVIL } });
  transcript.say(`${EVIL}\n\n~~~${EVIL}\n${EVIL}\n~~~`).user(`<task-notification>${EVIL}`).user(`<bash-stdout>${EVIL}`);
  transcript.node({ type: "assistant", isApiErrorMessage: true, message: { model: EVIL, content: EVIL } });
  transcript.user(EVIL, { isCompactSummary: true });
  await page.setViewportSize({ width: 600, height: 4000 });
  await it.open();

  const closed = page.locator('.item[aria-expanded="false"] > .row, .fold-label[aria-expanded="false"]');
  for (await pause(300); await closed.count(); await pause(200)) await closed.first().click();
  assert.ok((await page.locator("main").innerText()).split("<script>window.ran=1</script>").length > 20);
  assert.equal(await page.locator(ACTIVE).count(), 0);
  await page.getByLabel("Filter prompts").fill("img script");
  await page.locator(".row mark").first().waitFor();
  assert.deepEqual(
    [await page.locator(ACTIVE).count(), await page.evaluate(() => window.ran), it.strays],
    [0, undefined, []],
  );
});

test("the CSP holds alone, should hostile HTML ever reach the page", async () => {
  it.transcript.turn("Hello", "Hi");
  await it.open();
  await it.page.evaluate((evil) => {
    const more = `<iframe src="http://evil.test/c"></iframe><link rel=stylesheet href="http://evil.test/d"><video src="http://evil.test/e"></video>
      <p style="background:url(http://evil.test/f)"><style>@import "http://evil.test/g";</style><a id=link href="javascript:window.ran=1">x</a>`;
    document.querySelector("header").append(document.createRange().createContextualFragment(evil + more));
    document.getElementById("link").click();
  }, EVIL);
  await pause(500);
  assert.deepEqual([await it.page.evaluate(() => window.ran), it.strays], [undefined, []]);
});
