package godwar

import (
	"hash/fnv"
	"strings"
	"time"

	"rollbot/rounds"
)

// teller words the posts of one war. In a line, A stands for one god and B for
// the other; in those of a victory, one is the winner.
type teller struct {
	one, other *god
	annals     *annals
}

func (w *war) teller(t *rounds.Table) teller {
	gods := w.gods(t)
	return teller{gods[0], gods[1], annalsOf(t)}
}

// tell takes a list's lines in turn, war by war, so that none comes twice
// running. Each table starts at a place of its own. It draws no dice, since
// those are for the rules.
func (s teller) tell(lines []string) string {
	start := fnv.New32a()
	_, _ = start.Write([]byte(s.annals.First.UTC().Format(time.RFC3339Nano) + lines[0])) // A hash takes any bytes.
	line := lines[(int(start.Sum32()>>8)+s.annals.Wars)%len(lines)]
	return strings.NewReplacer("{A}", s.one.String(), "{B}", s.other.String()).Replace(line)
}

func (s teller) contest(stat string) string {
	if lines, ok := contests[stat]; ok {
		return s.tell(lines)
	}
	return strings.ReplaceAll(s.tell(otherContests), "{stat}", stat)
}

var grievances = []string{
	"At the midwinter feast {A} found {B} in the good chair. {B} did not get up.",
	"{A} lent {B} a boat nine winters ago. It came back last night, as firewood, with a note of thanks.",
	"A skald sang forty verses on the deeds of {A}. {B} was seen to yawn at the third, and heard to at the fourth.",
	"The squirrel who runs the world tree has told {A} what {B} said, and {B} what {A} said. Neither had said anything.",
	"A fishing village has built one shrine, and cannot recall whether it is to {A} or to {B}. Both came to collect.",
	"{A} swore an oath on {B}'s ring, kept the oath, and also kept the ring.",
	"{B}'s goats have eaten {A}'s roof. {B} has sent a bill for the goats' indigestion.",
	"{A} and {B} played at tafl for a year and a day. Then someone sneezed, and the king was on a different square.",
	"The dwarves forged a gift marked For the Greater, and left it on the path between the halls of {A} and {B}.",
	"{A} raised a toast to every god at the table by name, and then to \"the rest\". The rest was {B}.",
	"{B} has named a small, loud and rather stupid dog after {A}. It answers to the name at once.",
	"A drowned king was promised to both {A} and {B}. He has sat dripping in the doorway for a month while they argue.",
	"{A} told how the mountains were made, and {B}, who was there, said that it was not like that at all.",
}

var omens = []string{
	"The horn is down from the wall, and someone is blowing the dust out of it.",
	"The ravens have already chosen their branches.",
	"All night the grindstones turn, and in Midgard they call it thunder.",
	"The Norns looked at the loom, sighed, and sent out for more red.",
	"A spear has gone over the fence, and nobody is going to ask for it back.",
	"In Valhalla the benches empty, and the boar gets its first night off in an age.",
	"Wolves are turning up from three worlds away, just to be near it.",
}

var windowOpens = []string{
	"The hosts of {A} and {B} have reached the field, and run out of insults.",
	"Dawn finds the banners of {A} and {B} a bowshot apart.",
	"The hazel rods are set, and {A} and {B} have each walked the ground twice.",
}

var lastCalls = []string{
	"The fires burn low in the camps of {A} and {B}, and the sentries have begun trading recipes.",
	"{A} and {B} have been seen nodding to each other. It must be soon, or not at all.",
	"The ravens are giving up on {A} and {B}.",
	"Someone has gone between {A} and {B} with a cask and two cups.",
}

// contests are for the usual statistics, and otherContests for any.
var contests = map[string][]string{
	"combat": {
		"It comes to axes after all. The shield walls of {A} and {B} meet with a noise that calves glaciers.",
		"They fight on the ice until it breaks, and then they fight in the water.",
		"They fight from dawn until the spears run out, and then with the tent poles.",
	},
	"moxie": {
		"The hosts line up before the great wolf, to see who will put a hand in its mouth and who will also scratch its tongue.",
		"It is settled by dares, each worse than the last, on the rail of the rainbow bridge.",
		"Each host must stroll into the giants' hall uninvited, and stay for supper.",
	},
	"mysticism": {
		"Runes are cut and reddened. By noon it is snowing upward, and several warriors are swans.",
		"Both hosts sit out on the grave mounds all night, to see whom the dead will speak for.",
		"The hosts of {A} and {B} sing the wind at each other until the weather has to choose.",
	},
	"scholasticism": {
		"The oldest giant sets the questions: every river by name, and every dwarf by father.",
		"The case goes to law. Both hosts recite the precedents from memory, with no break for meals.",
		"Each host must name all that lives in the nine worlds, and what the elves call it.",
	},
	"charisma": {
		"Both hosts go down to Midgard with one night to be asked indoors.",
		"Each host sends its best to talk a dragon off its gold.",
		"The warriors of {A} and {B} must make a frost giant weep, and then buy them a drink.",
	},
	"wit": {
		"It is a flyting. The insults go in strict metre, and some will still be smarting at the end of the world.",
		"The hosts trade riddles across a ford, and whoever is stumped takes a step downstream.",
		"Each host may ask the other three questions, and must lie in only one answer.",
	},
	"tinkering": {
		"Each host gets a forge, a night, and whatever the dwarves threw out.",
		"Both hosts build a ship that folds. The one that unfolds again wins.",
	},
}

var otherContests = []string{
	"The Allfather names the trial, and it is {stat}. Both hosts claim to have been hoping for it.",
	"For three days the hosts of {A} and {B} are measured in {stat}, and in nothing else.",
	"The lots fall for {stat}, and a groan goes up from somewhere in the ranks.",
}

var victories = []string{
	"{B} walks home the long way, so as not to pass {A}'s hall.",
	"{A} is gracious about it, at great length, and {B} has to stay and listen.",
	"By nightfall {B}'s banner is a tablecloth in the hall of {A}.",
	"The skalds have already found six rhymes for {A}, and an unkind one for {B}.",
	"{B} declares that it was never really a war. {A} has that carved on a stone.",
	"{A} drinks from the good horn tonight, and {B} holds the jug.",
	"The ravens carry the news to nine worlds, and go past {B}'s window twice.",
	"{B} pays the wergild in very small coins. {A} counts every one.",
}

// disgraces are followed by names.
var disgraces = []string{
	"Struck from the benches, and Disgraced:",
	"The gate of Valhalla shuts on the Disgraced:",
	"No cup is poured tonight for the Disgraced:",
	"Down the cold road go the Disgraced:",
	"Turned to the wall are the shields of the Disgraced:",
}

var stalemates = []string{
	"The judges count twice, and then a third time with their boots off. {A} and {B} both go home and announce a victory.",
	"Not a hair lies between the hosts. {A} and {B} agree never to speak of it, and speak of nothing else.",
	"The scales hang so level that a bird builds on them, and neither {A} nor {B} has the heart to go on.",
}

var truces = []string{
	"No battle came. {A} and {B} have spat in one cauldron, as is the custom, and are friends until further notice.",
	"After three days in the rain, neither {A} nor {B} could say what it had been about. The hosts share a boar.",
	"{A} and {B} have swapped hostages, and each is glad to be rid of theirs.",
	"A giant wandered past, and {A} and {B} remembered whom they dislike even more.",
	"{A} sent a cask by way of insult. {B} took it for an apology, and it was a very good cask.",
}
