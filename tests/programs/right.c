#include <stdio.h>

int main(void) {
    int cases = 0, players;
    scanf("%d", &cases);
    for (int number = 1; number <= cases && scanf("%d", &players) == 1; number++) {
        int hands[11][64], top[11] = {0}, end[11] = {52}, last[10];
        for (int i = 0; i < 52; i++) scanf("%d", &hands[0][i]);
        for (int quiet = 0; end[players] < 52 && quiet <= 13 * 52; quiet++)
            for (int p = 0; p < players; p++) {
                if (top[p] == end[p]) continue;
                int card = hands[p][top[p] % 64], hit = card == top[p]++ % 13 + 1;
                hands[p + hit][end[p + hit]++ % 64] = card;
                if (hit) last[p] = card, quiet = 0;
            }
        printf("Case %d:%s", number, end[players] < 52 ? " unwinnable" : "");
        for (int p = 0; end[players] == 52 && p < players; p++) printf(" %d", last[p]);
        putchar('\n');
    }
}
