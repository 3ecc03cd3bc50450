package explain_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// browser drives Chromium by its DevTools protocol, over a pair of pipes, so that keys and clicks are real ones.
type browser struct {
	commands, answers *os.File
	reader            *bufio.Reader
	lastID            int
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	in, commands, err := os.Pipe()
	require.NoError(t, err)
	answers, out, err := os.Pipe()
	require.NoError(t, err)
	profile, err := os.MkdirTemp("", "weir-chromium")
	require.NoError(t, err)
	// Chromium's sandbox does not start in containers; the pages are the test's own, and no host name resolves.
	cmd := exec.Command(chromium, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+profile, "--remote-debugging-pipe")
	cmd.ExtraFiles = []*os.File{in, out}
	require.NoError(t, cmd.Start())
	in.Close()
	out.Close()
	t.Cleanup(func() {
		commands.Close() // which ends it
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		answers.Close()
		_ = os.RemoveAll(profile) // its helpers may still be writing there
	})
	return &browser{commands: commands, answers: answers, reader: bufio.NewReader(answers)}
}

type params = map[string]any

// tab is one page in a browser.
type tab struct {
	*browser
	t       *testing.T
	session string
}

// call sends a command, and decodes its answer into result, unless that is nil.
func (p *tab) call(method string, args params, result any) {
	p.t.Helper()
	p.lastID++
	command := params{"id": p.lastID, "method": method, "params": args}
	if p.session != "" {
		command["sessionId"] = p.session
	}
	text, err := json.Marshal(command)
	require.NoError(p.t, err)
	_, err = p.commands.Write(append(text, 0))
	require.NoError(p.t, err)
	require.NoError(p.t, p.answers.SetReadDeadline(time.Now().Add(2*time.Minute)))
	for {
		text, err = p.reader.ReadBytes(0)
		require.NoError(p.t, err)
		answer := struct {
			ID            int
			Method        string
			Result, Error any
		}{Result: result}
		require.NoError(p.t, json.Unmarshal(text[:len(text)-1], &answer))
		assert.NotEqual(p.t, "Runtime.exceptionThrown", answer.Method, "%s", text)
		if answer.ID == p.lastID {
			require.Nil(p.t, answer.Error, method)
			return
		}
	}
}

// open shows a page in a window of the given width.
func (b *browser) open(t *testing.T, html string, width int) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plan.html")
	require.NoError(t, os.WriteFile(path, []byte(html), 0o600))
	p := &tab{browser: b, t: t}
	var ids struct{ TargetID, SessionID string }
	p.call("Target.createTarget", params{"url": "about:blank"}, &ids)
	p.call("Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids)
	p.session = ids.SessionID
	t.Cleanup(func() { p.call("Page.close", params{}, nil) })
	p.call("Runtime.enable", params{}, nil)
	p.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	p.call("Emulation.setDeviceMetricsOverride",
		params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}, nil)
	p.call("Page.navigate", params{"url": "file://" + path}, nil)
	eval[any](p, `document.readyState === "complete" || new Promise(done => addEventListener("load", () => done()))`)
	return p
}

// eval returns the value of a JavaScript expression, in which all(selector) lists elements.
func eval[T any](p *tab, expression string) T {
	p.t.Helper()
	var answer struct {
		Result           struct{ Value T }
		ExceptionDetails any
	}
	p.call("Runtime.evaluate", params{
		"expression":    "(all => " + expression + ")(selector => [...document.querySelectorAll(selector)])",
		"returnByValue": true, "awaitPromise": true,
	}, &answer)
	require.Nil(p.t, answer.ExceptionDetails, expression)
	return answer.Result.Value
}

// texts returns what can be read of the visible elements that a selector finds.
func (p *tab) texts(selector string) []string {
	p.t.Helper()
	return eval[[]string](p, fmt.Sprintf(
		`all(%q).filter(e => e.checkVisibility()).map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector))
}

func (p *tab) text(selector string) string {
	p.t.Helper()
	texts := p.texts(selector)
	require.NotEmpty(p.t, texts, selector)
	return texts[0]
}

// click clicks the first element that a selector finds.
func (p *tab) click(selector string) {
	p.t.Helper()
	at := eval[[2]float64](p, fmt.Sprintf(`{
		const element = all(%q)[0];
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	}`, selector))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent",
			params{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1}, nil)
	}
}

func (p *tab) press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key}, nil)
		p.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
	}
}

// find types into the box at the top, in place of what it has.
func (p *tab) find(text string) {
	p.t.Helper()
	p.click("#find")
	eval[any](p, `all("#find")[0].select()`)
	p.call("Input.insertText", params{"text": text}, nil)
}
