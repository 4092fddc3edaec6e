package rank

import "strings"

// isStop reports whether a folded word only holds an English sentence together.
// Such words are dropped from a question that has others.
func isStop(word string) bool {
	const words = " a an the this that these those some any each every all both such own same other" +
		" i me my we us our you your he him his she her it its they them their itself" +
		" what which who whom whose why when where how whether" +
		" am is are was were be been being do does did doing done have has had having" +
		" can could may might must shall should will would cannot" +
		" s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn won wouldn couldn shouldn" +
		" and or but nor so if then than because as while though although" +
		" of to in on at by for with from into onto about there here" +
		" no not too very just also ever even again still "
	return len(word) <= len("although") && strings.Contains(words, " "+word+" ")
}
