package gitrepo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// catFile is a running `git cat-file --batch`. It has one user at a time. A
// second user starts a second process, so no one waits and nesting cannot deadlock.
type catFile struct {
	program  *program
	cmd      *exec.Cmd
	requests io.WriteCloser
	pipe     *os.File
	replies  *bufio.Reader
	stderr   bytes.Buffer
	lineage  string
	unread   int64 // of the current object's content
	stopped  bool
}

func (p *program) startCatFile(options ...string) (*catFile, error) {
	// The process outlives any one request; its users watch their own contexts.
	cmd, err := p.command(context.Background(), append([]string{"cat-file", "--batch"}, options...)...)
	if err != nil {
		return nil, err
	}
	pipe, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &catFile{program: p, cmd: cmd, pipe: pipe, replies: bufio.NewReaderSize(pipe, 64<<10)}
	cmd.Stdout = stdout
	cmd.Stderr = &c.stderr
	c.requests, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err = errors.Join(err, stdout.Close()); err != nil {
		return nil, errors.Join(err, pipe.Close())
	}
	return c, nil
}

// interrupt makes any read in progress fail. It may be called from any goroutine.
func (c *catFile) interrupt() {
	_ = c.cmd.Process.Kill() // it may have ended already
	_ = c.pipe.Close()
}

// stop ends the process and waits for it.
func (c *catFile) stop() {
	if c != nil && !c.stopped {
		c.stopped = true
		_ = c.requests.Close()
		c.interrupt()
		_ = c.cmd.Wait() // reports the kill
	}
}

// next reads the header of the next reply.
func (c *catFile) next() (*object, error) {
	header, err := c.replies.ReadString('\n')
	if err != nil {
		return nil, c.failure(err)
	}
	if words := strings.Fields(header); len(words) == 3 {
		kind, kindErr := plumbing.ParseObjectType(words[1])
		size, sizeErr := strconv.ParseInt(words[2], 10, 64)
		if kindErr == nil && sizeErr == nil {
			c.unread = size
			return &object{io.NopCloser(c), kind, size}, nil
		}
	} else if strings.HasSuffix(header, " missing\n") {
		return nil, errNoObject
	}
	return nil, c.failure(fmt.Errorf("unexpected reply %q", header))
}

// Read reads the current object's content.
func (c *catFile) Read(p []byte) (int, error) {
	if c.unread == 0 {
		return 0, io.EOF
	}
	n, err := c.replies.Read(p[:min(int64(len(p)), c.unread)])
	c.unread -= int64(n)
	if err != nil {
		return n, c.failure(err)
	}
	return n, nil
}

// finish skips what is left of the current object.
func (c *catFile) finish() error {
	_, err := c.replies.Discard(int(c.unread) + len("\n"))
	c.unread = 0
	return err
}

// failure stops the process and explains why it gave no answer.
func (c *catFile) failure(err error) error {
	c.stop()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	said := strings.TrimSpace(c.stderr.String())
	if strings.Contains(said, "promisor remote") { // some versions die when they may not fetch
		return errNoObject
	}
	return &CommandError{[]string{"cat-file", "--batch"}, said, err}
}

// acquire takes the idle process, or starts one.
func (p *program) acquire() (*catFile, error) {
	p.mu.Lock()
	c := p.idle
	lineage := p.lineage
	p.idle = nil
	p.mu.Unlock()
	if c != nil && c.lineage == lineage {
		return c, nil
	}
	c.stop() // git reads replace refs only once
	c, err := p.startCatFile()
	if err == nil {
		c.lineage = lineage
	}
	return c, err
}

// release keeps c for the next request, if it is fit and the place is free.
func (p *program) release(c *catFile) {
	p.mu.Lock()
	if !c.stopped && !p.closed && p.idle == nil {
		p.idle = c
		c = nil
	}
	p.mu.Unlock()
	c.stop()
}

func (p *program) setLineage(fingerprint string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lineage = fingerprint
}

func (p *program) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle.stop()
	p.idle = nil
	p.closed = true
}

func (p *program) open(ctx context.Context, id ID) (*object, error) {
	c, err := p.acquire()
	if err != nil {
		return nil, err
	}
	content := &pipedContent{ctx: ctx, owner: p, process: c, unwatch: context.AfterFunc(ctx, c.interrupt)}
	_, _ = io.WriteString(c.requests, string(id)+"\n") // if git has died, next says why
	o, err := c.next()
	if err != nil {
		content.end(true)
		return nil, cmp.Or(ctx.Err(), err)
	}
	o.ReadCloser = content
	return o, nil
}

// pipedContent is an object's content, with the use of its process until Close.
type pipedContent struct {
	ctx     context.Context //nolint:containedctx // Read has no parameter for it.
	owner   *program
	process *catFile
	unwatch func() bool
}

func (c *pipedContent) Read(p []byte) (int, error) {
	n, err := c.process.Read(p)
	if err != nil {
		err = cmp.Or(c.ctx.Err(), err)
	}
	return n, err
}

func (c *pipedContent) Close() error {
	const worthDraining = 1 << 20 // beyond it, a new process is quicker
	c.end(c.process.unread <= worthDraining && c.process.finish() == nil)
	return nil
}

func (c *pipedContent) end(reusable bool) {
	if !c.unwatch() || !reusable {
		c.process.stop()
	}
	c.owner.release(c.process)
}

// stream visits objects through a process of its own, which is sent all the
// requests at once and buffers its replies. It returns how many it visited, and
// stops without an error if git fails.
func (p *program) stream(ctx context.Context, ids []ID, v visitor) (int, error) {
	c, err := p.startCatFile("--buffer")
	if err != nil {
		return 0, ctx.Err()
	}
	defer c.stop()
	defer context.AfterFunc(ctx, c.interrupt)()
	go func() {
		// A write fails only when git is gone, which the reader notices.
		requests := bufio.NewWriter(c.requests)
		for _, id := range ids {
			_, _ = fmt.Fprintln(requests, id)
		}
		_ = requests.Flush()
		_ = c.requests.Close()
	}()
	for done, id := range ids {
		o, err := c.next()
		if c.stopped || ctx.Err() != nil {
			return done, ctx.Err()
		}
		if err != nil { // any other failure has stopped the process
			err = &MissingError{id, c.program}
		}
		if err := v.visit(id, o, err); err != nil {
			return done, cmp.Or(ctx.Err(), err)
		}
		if o != nil && c.finish() != nil {
			return done + 1, ctx.Err()
		}
	}
	return len(ids), nil
}
