package export

import (
	"cmp"

	"github.com/valyala/fastjson"

	"bd-explore/internal/bead"
)

// edges reads the list of dependencies.
func (d *Decoder) edges(v *fastjson.Value) (list []bead.Edge) {
	for _, item := range items(v) {
		e := bead.Edge{To: text(item.Get("depends_on_id")), Type: text(item.Get("type"))}
		if item.Type() == fastjson.TypeString {
			e = bead.Edge{To: text(item), Type: bead.BlockedBy}
		}
		e.Type = cmp.Or(e.Type, bead.Blocks) // bd's default
		if e.Type == bead.WaitsFor {
			// bd writes the options as a string that holds JSON.
			if options, err := d.nested.Parse(text(item.Get("metadata"))); err == nil {
				e.AnyChildren = text(options.Get("gate")) == "any-children"
				e.AlsoBlocks = truth(options.Get("also_blocks"))
			}
		}
		if e.To != "" {
			list = append(list, e)
		}
	}
	return list
}

// impliedEdges reads a member that stands for edges: in bd 0.30, or in a store
// with a writer of its own. bd does not import them, so those that would block
// get the spellings that do not decide readiness.
func impliedEdges(key []byte, v *fastjson.Value) (list []bead.Edge) {
	var kind string
	switch string(key) {
	case "parent":
		kind = bead.LooseParentChild
	case "blockedBy", "blocked_by", "depends_on":
		kind = bead.BlockedBy
	case "replies_to":
		kind = "replies-to"
	case "relates_to":
		kind = "relates-to"
	case "duplicate_of":
		kind = "duplicates"
	case "superseded_by":
		kind = "supersedes"
	default:
		return nil
	}
	for _, to := range texts(v) {
		list = append(list, bead.Edge{To: to, Type: kind})
	}
	return list
}

// withImplied adds the implied edges that say something new.
func withImplied(edges, implied []bead.Edge) []bead.Edge {
	if len(implied) == 0 {
		return edges
	}
	stated := map[[2]string]bool{}
	for _, e := range edges {
		stated[[2]string{e.To, e.Kind()}] = true
	}
	for _, e := range implied {
		if !stated[[2]string{e.To, e.Kind()}] {
			edges = append(edges, e)
		}
	}
	return edges
}
