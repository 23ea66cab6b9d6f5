import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import sun.misc.Unsafe;

/** Has the JIT compile one loop, and prints its address and its code in hex. Run it with -Xbatch. */
public class Loop {
    static long spin(long value) {
        while (value > 1) {
            value = (value >>> 1) ^ (value >>> 7);
        }
        return value;
    }

    public static void main(String[] arguments) throws Exception {
        for (long i = 0; i < 50_000; i++) {
            spin(i);
        }
        String methods = (String) ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), "compilerCodelist", null, null);
        Matcher found = Pattern.compile("Loop\\.spin\\S* \\[0x\\w+, 0x(\\w+) - 0x(\\w+)\\]").matcher(methods);
        if (!found.find()) {
            throw new IllegalStateException("the loop was not compiled:\n" + methods);
        }
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe memory = (Unsafe) instance.get(null);
        System.out.println(found.group(1));
        for (long at = Long.parseLong(found.group(1), 16); at < Long.parseLong(found.group(2), 16); at++) {
            System.out.printf("%02x", memory.getByte(at));
        }
    }
}
