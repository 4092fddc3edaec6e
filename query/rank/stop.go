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

// isEveryday reports whether a folded word is one of the rest of English's closed
// classes (pronouns, prepositions, adverbs of degree and time) or a light verb.
// It may matter to a question, but less than its rarity in a store suggests.
func isEveryday(word string) bool {
	const words = " someone somebody something somewhere somehow anyone anybody anything anywhere anymore" +
		" everyone everybody everything everywhere nobody nothing nowhere none one ones two another others either neither else" +
		" up down out off over under back away along around through across above below behind between among within without" +
		" after before during until since once twice against toward towards upon per via" +
		" more most less least much many few several little enough only quite rather really actually simply almost" +
		" now never always often sometimes already yet forever later soon instead however whatever whenever" +
		" get gets got getting make makes made making go goes went gone going come comes came coming" +
		" take takes took taken give gives gave given put puts keep keeps kept let lets bring brings brought" +
		" say says said tell tells told see sees saw seen look looks seem seems know knows knew think thought" +
		" want wants wanted need needs needed like happen happens happened become became thing things way please "
	return len(word) <= len("everywhere") && strings.Contains(words, " "+word+" ")
}
