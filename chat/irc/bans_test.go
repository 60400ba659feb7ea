package irc

import (
	"slices"
	"testing"
	"testing/synctest"

	"rollbot/chat"
	"rollbot/internal/testkit/chattest"
)

func TestWhomAKickOrABanCovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := joined(t, Config{}, "account-notify extended-join")
		s.Send(":Bob!b@far JOIN #Arena bobby :Bob", ":Bob!b@far PART #Arena", ":Dee!d@near JOIN #Arena * :Dee")
		everyone := []string{"account:bobby", "mask:dee!d@near", "mask:gone!g@far"}
		for _, step := range []struct {
			line string
			want []string
		}{
			{"MODE #Arena +b *!*@FAR", []string{"account:bobby", "mask:gone!g@far"}},
			{"MODE #Arena -b+lb *!*@near 9 $a:Bobby", []string{"account:bobby"}},
			{"MODE #Arena +b m:*!*@near", nil},
			{"KICK #Arena dee :out", []string{"mask:dee!d@near"}},
		} {
			s.Send(from("Cam") + step.line)
			covers := chattest.Next[chat.Expelled](s.Running).Covers
			if got := slices.DeleteFunc(slices.Clone(everyone), func(identity string) bool { return !covers(identity) }); !slices.Equal(got, step.want) {
				t.Errorf("%s covers %q, want %q", step.line, got, step.want)
			}
		}
	})
}
