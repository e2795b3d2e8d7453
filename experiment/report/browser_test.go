//go:build long

package report_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/experiment/sweep"
	"hwsim/internal/must"
	"hwsim/scenario"
)

const hostile = `</text></svg><img src=x onerror=alert(1)>&`

const hotSpot = `
warmup = 500
cycles = 4000
switch.buffer = 32
network = {topology = "fattree", k = 4, levels = 2}
[[traffic]]
name = "hot"
sources = "4-15"
destinations = [0]
load = 0.3
message = 4
start = 2000
stop = 2400
[[traffic]]
name = '` + hostile + `'
load = 0.1
`

// inspect lists what is wrong with a page as the browser has laid it out.
const inspect = `(async () => {
	const faults = [];
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
		Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
	const outside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1 ||
		box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
	if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the window");
	if (document.querySelector("img, script")) faults.push("a name became markup");
	for (const link of document.querySelectorAll("a")) {
		if (!document.querySelector(link.hash)) faults.push("dead link " + link.hash);
	}
	for (const figure of document.querySelectorAll("figure")) {
		const frame = figure.querySelector("svg").getBoundingClientRect();
		if (frame.width < 300 || frame.height < 150) faults.push(figure.id + " is too small");
		const labels = [...figure.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
		labels.forEach(([name, box], i) => {
			if (outside(box, frame)) faults.push(figure.id + " cuts off " + name);
			for (const [other, place] of labels.slice(0, i)) {
				if (overlap(box, place)) faults.push(figure.id + " overlaps " + name + " and " + other);
			}
		});
		for (const image of figure.querySelectorAll("image")) {
			const copy = new Image();
			copy.src = image.href.baseVal;
			await copy.decode().catch(() => faults.push(figure.id + " has a broken image"));
		}
	}
	return faults;
})()`

func openBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

func TestPagesInABrowser(t *testing.T) {
	folder, origin := t.TempDir(), report.Origin{Command: "hwsim " + hostile, Version: "v9.8.7"}
	file := filepath.Join(folder, "hot.toml")
	must.Succeed(os.WriteFile(file, []byte(hotSpot), 0o666))
	s := must.Get(scenario.Load(file))
	result, detail, err := report.Measure(t.Context(), s, experiment.Options{})
	must.Succeed(err)
	must.Succeed(report.WriteRun(filepath.Join(folder, "run"), hostile, origin, s, result, detail))
	axes := []string{"switch.queues=fifo,voq", "traffic.hot.load=0.05:0.95:0.3"}
	loads := must.Get(sweep.New(file, sweep.Options{Axes: axes, Seeds: 2, Saturation: "hot"}))
	results := must.Get(must.Get(loads.Plan(t.Context(), 1)).Run(t.Context(), loads.Batch(folder), nil))
	must.Succeed(results.Write(filepath.Join(folder, "sweep"), origin))

	browser := openBrowser(t)
	var mutex sync.Mutex
	var fetched []string
	must.Succeed(chromedp.Do(browser))
	must.Succeed(chromedp.Listen(browser, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			mutex.Lock()
			defer mutex.Unlock()
			fetched = append(fetched, filepath.Base(sent.Request.URL))
		}
	}))
	faults := func() []string {
		return must.Get(chromedp.Run(browser, chromedp.Evaluate[[]string](inspect, chromedp.EvalAwaitPromise)))
	}
	for name, want := range map[string][]string{
		"run": {"throughput", "latency-distribution", "throughput-series", "latency-series", "buffer-use", "link-use"},
		"sweep": {
			"latency", "throughput", "latency-distribution", "saturation",
			"point-4-throughput-series", "point-8-buffer-use",
		},
	} {
		// The page is opened away from the files that were written with it.
		alone := filepath.Join(t.TempDir(), "alone.html")
		must.Succeed(os.Rename(filepath.Join(folder, name, "report.html"), alone))
		must.Succeed(chromedp.Do(browser, chromedp.Navigate("file://"+alone)))
		for _, width := range []int64{1400, 400} {
			must.Succeed(chromedp.Do(browser, chromedp.EmulateViewport(width, 900)))
			if found := faults(); len(found) > 0 {
				t.Errorf("%s, %d wide: %q", name, width, found)
			}
		}
		const listFigures = `[...document.querySelectorAll("figure")].map(f => f.id)`
		figures := must.Get(chromedp.Run(browser, chromedp.Evaluate[[]string](listFigures)))
		for _, figure := range want {
			if !slices.Contains(figures, figure+".svg") {
				t.Errorf("%s lacks %s: it has %v", name, figure, figures)
			}
		}
		text := must.Get(chromedp.Run(browser, chromedp.Evaluate[string](`document.body.innerText`)))
		for _, part := range []string{hostile, "v9.8.7", `topology = "fattree"`, "saturated", "Latency (cycles)"} {
			if !strings.Contains(text, part) {
				t.Errorf("%s does not show %s", name, part)
			}
		}
	}
	must.Get(chromedp.Run(browser, chromedp.Evaluate[bool](`!document.querySelector("text").setAttribute("x", 999)`)))
	if len(faults()) == 0 {
		t.Error("a label that was moved out of its figure went unnoticed")
	}
	mutex.Lock()
	defer mutex.Unlock()
	if !slices.Equal(fetched, []string{"alone.html", "alone.html"}) {
		t.Errorf("the pages fetched %q", fetched)
	}
}
