package installer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"bd-explore/installer/config"
	"bd-explore/internal/disk"
	"bd-explore/internal/order"
	"bd-explore/internal/safefile"
)

// Plan is the work an install or uninstall would do. Making one changes nothing.
type Plan struct {
	Steps    []Step
	Notes    []string  // what the user has to know or do
	Failures []Failure // what cannot be done; the steps do not depend on it

	receipt   *receipt
	forgotten []string // receipt entries whose files no longer hold our text
}

// Step is one change.
type Step struct {
	Target  string
	Action  string // create, edit, remove, link, remember or forget
	Subject string // a path, or a memory's key
	Label   string // what it adds or removes, if the path does not tell

	apply func(context.Context) error
}

// Failure is a change that the user has to make by hand.
type Failure struct {
	Target  string
	Err     error
	Snippet string // the text that was to be added, if any
}

// Apply carries out the steps. One that fails does not stop the others.
func (p *Plan) Apply(ctx context.Context) error {
	var errs []error
	for _, step := range p.Steps {
		if err := step.apply(ctx); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", step.Target, err))
		}
	}
	if len(errs) == 0 {
		for _, key := range p.forgotten {
			delete(p.receipt.files, key)
		}
	}
	return errors.Join(append(errs, p.receipt.save())...)
}

// planner builds a Plan.
type planner struct {
	places
	Options
	Plan

	target string   // the one being planned
	label  string   // of the edits being planned
	chosen []Target // those to plan
	drafts []*draft
}

// draft is a file as the plan so far leaves it. Clients share files, some
// through links, and each file must be written once.
type draft struct {
	safefile.Edit
	target string
	label  string
	key    string // the real path
	found  found
}

// A rewrite returns what a file's text should become. "" stands for no file.
type rewrite func(text string, containers map[string]string) (string, error)

// add plans to put our text in a file. If that cannot be done, the user is
// shown what the rewrite makes of an empty one.
func (p *planner) add(path string, perm fs.FileMode, change rewrite) {
	if err := p.edit(path, perm, change); err != nil {
		snippet, _ := change("", map[string]string{})
		p.fail(err, snippet)
	}
}

// remove plans to take our text out of a file.
func (p *planner) remove(path string, change rewrite) {
	// Other people's broken files are no concern of ours unless we are in them.
	text, err := disk.ReadFile(path)
	if mentionsUs(string(text)) || err != nil && exists(path) {
		if err := p.edit(path, 0o644, change); err != nil {
			p.fail(err, "")
			return
		}
	}
	p.forgotten = append(p.forgotten, realPath(path))
}

func mentionsUs(text string) bool {
	signs := []string{serverName, startMarker, endMarker, recallArguments}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}

func (p *planner) edit(path string, perm fs.FileMode, change rewrite) error {
	if err := p.checkLinks(path); err != nil {
		return err
	}
	d, err := p.draft(path, perm)
	if err != nil {
		return err
	}
	before := d.After
	err = d.rewrite(change)
	if !bytes.Equal(d.After, before) {
		d.label = cmp.Or(d.label, p.label)
	}
	return err
}

// labelled calls plan, and gives a label to the files that it changes.
func (p *planner) labelled(label string, plan func()) {
	p.label = label
	plan()
	p.label = ""
}

func (p *planner) draft(path string, perm fs.FileMode) (*draft, error) {
	key := realPath(path)
	if i := slices.IndexFunc(p.drafts, func(d *draft) bool { return d.key == key }); i >= 0 {
		d := p.drafts[i]
		if !d.Changed() {
			d.target = p.target
		}
		return d, nil
	}
	edit, err := safefile.Plan(path, perm, func(before []byte) ([]byte, error) { return before, nil })
	if err != nil {
		return nil, err
	}
	d := &draft{Edit: edit, target: p.target, key: key, found: p.receipt.files[key]}
	p.drafts = append(p.drafts, d)
	return d, nil
}

func (d *draft) rewrite(change rewrite) error {
	before := string(d.After)
	if strings.ContainsRune(before, 0) {
		return fmt.Errorf("%s: not UTF-8 text", d.Path)
	}
	containers := map[string]string{}
	maps.Copy(containers, d.found.Containers)
	after, err := change(before, containers)
	if err != nil {
		return fmt.Errorf("%s: %w", d.Path, err)
	}
	if after == before {
		return nil
	}
	if d.After != nil && config.IsBlank(before) {
		d.found.Text = &before
	}
	d.found.Containers = containers
	switch {
	case after != "":
		d.After = []byte(after)
	case d.found.Text != nil:
		d.After = []byte(*d.found.Text)
	default:
		d.After = nil
	}
	return nil
}

// finish turns the drafts into steps, ahead of those already planned.
func (p *planner) finish() *Plan {
	var steps []Step
	for _, d := range p.drafts {
		if mentionsUs(string(d.After)) { // one part of ours may have gone, and another stayed
			p.forgotten = slices.DeleteFunc(p.forgotten, func(key string) bool { return key == d.key })
		}
		if d.Changed() {
			steps = append(steps, Step{d.target, action(d.Edit), d.Path, d.label, func(context.Context) error { return d.apply(p.receipt) }})
		}
	}
	p.Steps = append(steps, p.Steps...)
	return &p.Plan
}

func (d *draft) apply(r *receipt) error {
	if d.Before == nil {
		r.record(d.key, found{}) // whatever was there once, the user has deleted
		return r.create(d.key, d.Path, d.Apply)
	}
	if err := d.Apply(); err != nil {
		return err
	}
	r.record(d.key, d.found)
	if d.After == nil {
		r.prune(d.Path)
	}
	return nil
}

func action(e safefile.Edit) string {
	switch {
	case e.Before == nil:
		return "create"
	case e.After == nil:
		return "remove"
	}
	return "edit"
}

func (p *planner) step(action, subject string, apply func(context.Context) error) {
	p.Steps = append(p.Steps, Step{Target: p.target, Action: action, Subject: subject, apply: apply})
}

func (p *planner) note(texts ...string) { p.Notes = order.AppendNew(p.Notes, texts...) }

func (p *planner) fail(err error, snippet string) {
	if !slices.ContainsFunc(p.Failures, func(f Failure) bool { return f.Target == p.target && f.Err.Error() == err.Error() }) {
		p.Failures = append(p.Failures, Failure{p.target, err, snippet})
	}
}

// skip reports a target that cannot work here, which is a failure only if it
// was asked for by name.
func (p *planner) skip(reason error) {
	if slices.Contains(p.Targets, p.target) {
		p.fail(reason, "")
		return
	}
	p.note(fmt.Sprintf("Skipped %s: %v.", p.target, reason))
}
