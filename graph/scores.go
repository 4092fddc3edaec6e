package graph

// Scores returns the triage score of each ready bead, by id. The scale is fixed,
// so those of two stores can be compared.
func (g *Graph) Scores() map[string]float64 {
	ready := g.rank().ready
	scores := make(map[string]float64, len(ready))
	for _, c := range ready {
		scores[c.ID] = c.score
	}
	return scores
}
