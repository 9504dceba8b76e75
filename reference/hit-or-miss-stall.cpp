// Hit or Miss (SOJ 1003) with the stall rule of some public solutions, which is WRONG: it gives up
// on a player after 13 moves per card with no hit, though a card yet to come may free their hand.
#include <cstdlib>
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

// twindeck sets this when it wants the moves, on standard error.
const bool tracing = getenv("TWINDECK_TRACE");

string values(queue<int> cards) {
    string text;
    for (; !cards.empty(); cards.pop()) text += " " + to_string(cards.front());
    return text;
}

string play(int players, const queue<int>& deck) {
    vector<queue<int>> hands(players + 1);  // the extra hand holds the discards
    vector<int> counts(players, 1), last_cards(players);
    vector<size_t> steps(players);
    hands[0] = deck;
    while (hands[players].size() < deck.size()) {
        for (int p = 0; p < players; p++) {
            if (hands[p].empty()) continue;
            int card = hands[p].front();
            hands[p].pop();
            if (card == counts[p]) {
                hands[p + 1].push(card);
                last_cards[p] = card;
                steps[p] = 0;
                if (tracing) cerr << "@ " + to_string(p + 1) + ": " + to_string(card) + " |" + values(hands[p]) + "\n";
            } else {
                hands[p].push(card);
            }
            counts[p] = counts[p] % 13 + 1;
            if (steps[p] > 13 * hands[p].size()) return " unwinnable";
            steps[p]++;
        }
    }
    string answer;
    for (int card : last_cards) answer += " " + to_string(card);
    return answer;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int cases = 0;
    cin >> cases;
    for (int number = 1, players; number <= cases && cin >> players; number++) {
        queue<int> deck;
        for (int value; deck.size() < 52 && cin >> value;) deck.push(value);
        cout << "Case " << number << ":" << play(players, deck) << '\n';
    }
}
