// An ordinary solution. Each macro plants one fault; see ../faults.rs.
#include <array>
#include <cstdio>
#include <deque>
using namespace std;

int main() {
    int cases = 0, players, card;
    scanf("%d", &cases);
    for (int number = 1; number <= cases && scanf("%d", &players) == 1; number++) {
#ifdef TEN_HANDS
        array<deque<int>, 10> hands;
#else
        array<deque<int>, 11> hands;
#endif
        array<int, 10> counts{}, last{};
        array<size_t, 10> steps{};
        while (hands[0].size() < 52 && scanf("%d", &card) == 1) hands[0].push_back(card);
        int discards = 0;
#ifdef NO_DISCARD_400
        int last_discard = 0;
#endif
        for (int round = 0, quiet = 0; discards < 52 && quiet <= 13 * 52; round++, quiet++) {
            for (int p = 0; p < players; p++) {
                if (hands[p].empty()) continue;
                card = hands[p].front();
                hands[p].pop_front();
                bool hit = card == counts[p]++ % 13 + 1;
                hands.at(p + hit).push_back(card);
                if (hit) last[p] = card, steps[p] = quiet = 0, discards += p == players - 1;
#ifdef STALL_RULE
                if (steps[p]++ > 13 * hands[p].size()) quiet = 1000, p = players;
#endif
#ifdef NO_DISCARD_400
                if (hit && p == players - 1) last_discard = round;
                if (round - last_discard > 400) quiet = 1000, p = players;
#endif
#ifdef ROUND_LOG
                static array<int, 2000> hits_in_round;
                if (hit) hits_in_round.at(round)++;
#endif
            }
        }
        printf("Case %d:", number);
        for (int p = 0; discards == 52 && p < players; p++) printf(" %d", last[p]);
        puts(discards == 52 ? "" : " unwinnable");
    }
}
