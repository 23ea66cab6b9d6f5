/** Prints the cast to long of each argument, which is a double's bits in hex. */
public class Casts {
    public static void main(String[] arguments) {
        for (String bits : arguments) {
            System.out.println((long) Double.longBitsToDouble(Long.parseUnsignedLong(bits, 16)));
        }
    }
}
