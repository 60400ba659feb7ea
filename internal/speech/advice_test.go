package speech

import "testing"

func TestAdviceIsCutAndTheRestKept(t *testing.T) {
	for said, want := range map[string]string{
		Own("There is no fight. !fight NICK challenges someone."):         "There is no fight.",
		Format("%s pauses the clocks until !resume.", Name("Cam")):        "Cam pauses the clocks.",
		Own("Volt needs a CM's approval first: !approve Volt"):            "Volt needs a CM's approval first.",
		Own("Still waiting; any fighter may now !skip."):                  "Still waiting; any fighter may now skip.",
		Own("Ann will hold Blink (!release fires it). So be it."):         "Ann will hold Blink. So be it.",
		Own("Ann will hold Blink (instant; !release fires it)."):          "Ann will hold Blink (instant).",
		Own("Anyone: !join, or !join TEAM"):                               "",
		"A fighter needs some health. Give hp=1 or more.":                 "A fighter needs some health.",
		"Bob is stunned. " + Call("Ann") + " (Volt): " + Command("dodge"): "Bob is stunned.",
		"Ann hits.\n" + Prompt("Waiting for Bob."):                        "Ann hits.",
		Name("Dr. No") + " rolls " + Typed("so. !kick x=1") + ": 4+5 = 9": "Dr. No rolls “so. !kick x=1”: 4+5 = 9",
	} {
		if got := Text(said).WithoutAdvice().Plain(); got != want {
			t.Errorf("%q becomes %q, want %q", Text(said).Plain(), got, want)
		}
	}
}
