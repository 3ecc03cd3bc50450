// Package datafusion drives Apache DataFusion, through its Python package, as a peer that reads and writes Substrait.
package datafusion

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/weir/weir/scalar"
)

//go:embed peer.py
var script string

// ErrNotInstalled says that there is no Python with DataFusion.
var ErrNotInstalled = errors.New("DataFusion is not installed: WEIR_DATAFUSION_PYTHON names a Python that has it")

func python() string { return cmp.Or(os.Getenv("WEIR_DATAFUSION_PYTHON"), "python3") }

// Installed returns ErrNotInstalled if Start would fail for want of DataFusion.
func Installed(ctx context.Context) error {
	if exec.CommandContext(ctx, python(), "-c", "import datafusion").Run() != nil {
		return ErrNotInstalled
	}
	return nil
}

// Peer is a process that holds some tables in memory. It is not safe for concurrent use.
type Peer struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
}

// Start starts a peer with a table for each Parquet file of a folder.
func Start(ctx context.Context, dir string) (*Peer, error) {
	process := exec.CommandContext(ctx, python(), "-c", script, dir)
	process.Stderr = os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &Peer{process, in, json.NewDecoder(out)}, process.Start()
}

// Close ends the process.
func (p *Peer) Close() error { return errors.Join(p.in.Close(), p.process.Wait()) }

type request struct {
	SQL       string `json:"sql"`
	Plan      []byte `json:"plan"`
	Translate bool   `json:"translate"`
}

type reply struct {
	Plan         []byte
	Rows         [][]*string
	Seconds, CPU float64
	Error        string
}

func (p *Peer) ask(r request) (got reply, err error) {
	if err := json.NewEncoder(p.in).Encode(r); err != nil {
		return got, err
	}
	if err := p.out.Decode(&got); err != nil {
		return got, err
	}
	if got.Error != "" {
		return got, fmt.Errorf("DataFusion: %s", got.Error)
	}
	return got, nil
}

// Translate returns DataFusion's own optimized plan of a query, as Substrait.
func (p *Peer) Translate(sql string) ([]byte, error) {
	got, err := p.ask(request{SQL: sql, Translate: true})
	return got.Plan, err
}

// Result is the rows of a query, and the time from its text or plan to the last of them.
type Result struct {
	Rows [][]scalar.Value
	Time time.Duration
	// CPU is the time that all the threads have worked, which other load on the machine changes less.
	CPU time.Duration
}

// Query runs SQL, and reads its columns as the given types.
func (p *Peer) Query(sql string, types []scalar.Type) (Result, error) {
	return p.run(request{SQL: sql}, types)
}

// Run is Query for a Substrait plan.
func (p *Peer) Run(plan []byte, types []scalar.Type) (Result, error) {
	return p.run(request{Plan: plan}, types)
}

func (p *Peer) run(r request, types []scalar.Type) (Result, error) {
	got, err := p.ask(r)
	if err != nil {
		return Result{}, err
	}
	const second = float64(time.Second)
	result := Result{Time: time.Duration(got.Seconds * second), CPU: time.Duration(got.CPU * second)}
	for _, texts := range got.Rows {
		if len(texts) != len(types) {
			return Result{}, fmt.Errorf("%d columns where %d are due", len(texts), len(types))
		}
		row := make([]scalar.Value, len(texts))
		for i, text := range texts {
			if text == nil {
				continue
			}
			row[i], err = scalar.Parse(*text, types[i].Base())
			if err != nil {
				return Result{}, err
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}
