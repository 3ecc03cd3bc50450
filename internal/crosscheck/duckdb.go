package crosscheck

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/sqlgen"
)

// DuckDB is a database in a worker process, which is started anew after a crash. The zero value is ready, and the
// caller closes it. The program must call ServeIfWorker first.
type DuckDB struct {
	worker   *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	loaded   *querygen.Database
}

var errCrashed = errors.New("DuckDB crashed")

// patience is how long a statement may take before its worker is taken to hang.
const patience = 30 * time.Second

func (d *DuckDB) start() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	worker := exec.Command(program)
	worker.Env = append(os.Environ(), workerVariable+"=1")
	in, err := worker.StdinPipe()
	if err != nil {
		return err
	}
	out, err := worker.StdoutPipe()
	if err != nil {
		return err
	}
	if err := worker.Start(); err != nil {
		return err
	}
	*d = DuckDB{worker: worker, requests: gob.NewEncoder(in), replies: gob.NewDecoder(out)}
	return nil
}

// Close ends the worker.
func (d *DuckDB) Close() {
	if d.worker != nil {
		_ = d.worker.Process.Kill() // it may have died already
		_ = d.worker.Wait()
	}
	*d = DuckDB{}
}

func (d *DuckDB) ask(ctx context.Context, req request) ([]row, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	process := d.worker.Process
	defer context.AfterFunc(ctx, func() { _ = process.Kill() })()
	var answer reply
	err := d.requests.Encode(req)
	if err == nil {
		err = d.replies.Decode(&answer)
	}
	// After an internal error, DuckDB may refuse every statement.
	if strings.Contains(answer.Error, "INTERNAL Error") || strings.Contains(answer.Error, "FATAL Error") {
		first, _, _ := strings.Cut(answer.Error, "\n")
		err = errors.New(first)
	}
	if err != nil {
		d.Close()
		return nil, fmt.Errorf("%w: %w", errCrashed, err)
	}
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return decodeRows(answer.Rows)
}

func (d *DuckDB) run(ctx context.Context, db *querygen.Database, req request) ([]row, error) {
	if d.worker == nil {
		if err := d.start(); err != nil {
			return nil, err
		}
	}
	if d.loaded != db {
		d.loaded = nil
		if _, err := d.ask(ctx, request{Load: encodeTables(db)}); err != nil {
			return nil, fmt.Errorf("loading DuckDB: %v", err) //nolint:errorlint // a crash here excuses nothing
		}
		d.loaded = db
	}
	return d.ask(ctx, req)
}

// runOnDuckDB judges a plan as DuckDB's SQL. A fault is DuckDB's own if it crashes, or if it gives wrong rows with its
// optimizer and the right ones without. PostgreSQL then settles whether the plan is right.
func (r *run) runOnDuckDB(ctx context.Context, plan *physical.Plan) error {
	return r.runAsSQL(plan, sqlgen.DuckDB, func(statement sqlgen.Statement) error {
		rows, err := r.DuckDB.run(ctx, r.DB, request{Statement: statement})
		fault := r.judge(rows, err)
		if fault == nil || r.Postgres == nil || r.Strict {
			return fault
		}
		own := errors.Is(err, errCrashed)
		if err == nil {
			own = r.judge(r.DuckDB.run(ctx, r.DB, request{Statement: statement, Unoptimized: true})) == nil
		}
		if !own {
			return fault
		}
		if err := r.runOnPostgres(ctx, plan); err != nil {
			return fmt.Errorf("%v; on PostgreSQL: %w", fault, err) //nolint:errorlint // PostgreSQL's verdict decides
		}
		r.Settled = append(r.Settled, fault.Error())
		return nil
	})
}
