import java.util.*;

public class Main {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int number = 1, cases = in.nextInt(); number <= cases; number++) {
            int players = in.nextInt();
            // Strings make garbage on every move, as a test of the memory limit.
            String[] hands = new String[players + 1];
            Arrays.fill(hands, "");
            while (hands[0].length() < 52) hands[0] += (char) in.nextInt();
            int[] counts = new int[players], last = new int[players];
            for (int quiet = 0; hands[players].length() < 52 && quiet <= 13 * 52; quiet++) {
                for (int p = 0; p < players; p++) {
                    if (hands[p].isEmpty()) continue;
                    char card = hands[p].charAt(0);
                    hands[p] = hands[p].substring(1);
                    boolean hit = card == counts[p]++ % 13 + 1;
                    hands[hit ? p + 1 : p] += card;
                    if (hit) { last[p] = card; quiet = 0; }
                }
            }
            String cards = Arrays.toString(last).replaceAll("[^0-9 ]", "");
            System.out.println("Case " + number + ": " + (hands[players].length() == 52 ? cards : "unwinnable"));
        }
    }
}
