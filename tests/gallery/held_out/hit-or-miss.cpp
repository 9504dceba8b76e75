// A solution that plays one player at a time. Each macro plants one held-out fault; see programs.rs.
#include <cstdio>
#include <deque>
#include <vector>
using namespace std;

// Cards, and the rounds in which they change hands.
struct Stream {
    vector<int> cards, rounds;
};

// What a player passes on: fewer than 52 cards if the hand sticks for good.
static Stream play(const Stream& in) {
    Stream out;
    deque<int> hand;
    size_t next = 0, misses = 0;
    for (int round = 1, count = 0; out.cards.size() < 52; round++) {
        if (hand.empty() && in.rounds[next] > round) round = in.rounds[next];
        for (; next < 52 && in.rounds[next] <= round; misses = 0) hand.push_back(in.cards[next++]);
        int card = hand.front();
        hand.pop_front();
        count = count % 13 + 1;
        if (card == count) {
            out.cards.push_back(card);
            out.rounds.push_back(round);
            misses = 0;
        } else {
            hand.push_back(card);
            if (++misses >= hand.size() && hand.size() % 13 == 0 && next == 52) break;
        }
    }
    return out;
}

// Each player's last card, or nothing if the game is unwinnable.
static vector<int> solve(Stream stream, size_t players) {
    vector<int> last;
    while (last.size() < players) {
        Stream out = play(stream);
        if (out.cards.size() < 52) return {};
#ifdef HALF_BY_676
        if (last.empty() && out.rounds[25] > 13 * 52) return {};
#endif
        last.push_back(out.cards.back());
#ifdef ORDER_IS_FINAL
        if (out.cards == stream.cards) last.resize(players, out.cards.back());
#endif
        stream = out;
    }
    return last;
}

int main() {
    int cases, players;
    if (scanf("%d", &cases) != 1) return 1;
    for (int number = 1; number <= cases && scanf("%d", &players) == 1; number++) {
        Stream deck{vector<int>(52), vector<int>(52)};
        for (int& card : deck.cards)
            if (scanf("%d", &card) != 1) return 1;
        vector<int> last = solve(deck, players);
        printf("Case %d:", number);
        for (int card : last) printf(" %d", card);
        puts(last.empty() ? " unwinnable" : "");
    }
}
