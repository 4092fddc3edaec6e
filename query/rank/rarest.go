package rank

import "bd-explore/indexer/snapshot"

// Rarest returns the weight of a word that only one bead has. It is the unit in
// which scores from stores of different sizes can be compared.
func Rarest(snap *snapshot.Snapshot) float64 { return rarity(1, snap.Size()) }
