import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * The same de-duplication, join and histograms as a Kafka Streams job: the Processor API, a RocksDB
 * store with its changelog, and streaming JSON. Its histograms are not stored, and it has no
 * alerts.
 */
public final class Join {
  private static final JsonFactory JSON = new JsonFactory();
  private static final long HOUR = 3_600_000;
  private static final byte UNLABELED = 2;

  private final Map<String, Short> segmentNumbers = new HashMap<>();
  /** By hour, segment and bin: the events of each outcome. */
  private final Map<Long, long[]> histograms = new HashMap<>();
  private final CountDownLatch done = new CountDownLatch(1);
  private long left;
  private long scores;

  private Join(long records) { left = records; }

  /** Three significant digits, in the order of the scores. */
  private static int bin(double score) {
    int decade = (int) Math.floor(Math.log10(Math.max(score, 1e-15)));
    return 1000 * (decade + 15) + (int) (score * Math.pow(10, 2 - decade) + 1e-9);
  }

  /** An entry is an outcome and then, once it is scored: hour, bin, amount and three segments. */
  private void count(byte[] entry, int sign) {
    ByteBuffer in = ByteBuffer.wrap(entry);
    long cell = (long) in.getInt(1) << 32 | in.getShort(5);
    for (int i = 0; i <= 3; i++) {
      long segment = i == 0 ? 0 : in.getShort(9 + 2 * i);
      histograms.computeIfAbsent(cell | segment << 16, key -> new long[3])[entry[0]] += sign;
    }
  }

  private byte[] parse(byte[] json) throws IOException {
    ByteBuffer entry = ByteBuffer.allocate(17).put(0, UNLABELED);
    try (JsonParser in = JSON.createParser(json)) {
      in.nextToken();
      while (in.nextToken() == JsonToken.FIELD_NAME) {
        String name = in.currentName();
        in.nextToken();
        switch (name) {
          case "label":
            return new byte[] {in.getByteValue()};
          case "timestamp":
            entry.putInt(1, (int) (in.getLongValue() / HOUR));
            break;
          case "score":
            entry.putShort(5, (short) bin(in.getDoubleValue()));
            break;
          case "amount":
            entry.putFloat(7, in.getFloatValue());
            break;
          case "country":
          case "channel":
          case "model_version":
            int place = name.equals("country") ? 11 : name.equals("channel") ? 13 : 15;
            entry.putShort(place,
                segmentNumbers.computeIfAbsent(
                    in.getText(), key -> (short) (segmentNumbers.size() + 1)));
            break;
          default:
            break;
        }
      }
    }
    return entry.array();
  }

  private final class Merge implements Processor<Bytes, byte[], Void, Void> {
    private KeyValueStore<Bytes, byte[]> ledger;

    @Override
    public void init(ProcessorContext<Void, Void> context) {
      ledger = context.getStateStore("ledger");
    }

    @Override
    public void process(Record<Bytes, byte[]> record) {
      try {
        merge(record.key(), parse(record.value()));
      } catch (IOException malformed) {
        throw new UncheckedIOException(malformed);
      }
      if (--left == 0)
        done.countDown();
    }

    private void merge(Bytes id, byte[] entry) {
      byte[] known = ledger.get(id);
      boolean scored = known != null && known.length > 1;
      if (entry.length > 1) {
        if (scored)
          return;
        scores++;
        if (known != null)
          entry[0] = known[0];
      } else if (scored) {
        count(known, -1);
        known[0] = entry[0];
        entry = known;
      }
      if (entry.length > 1)
        count(entry, 1);
      ledger.put(id, entry);
    }
  }

  private void run(String[] arguments) throws InterruptedException {
    Topology topology =
        new Topology()
            .addSource("events", Serdes.Bytes().deserializer(), Serdes.ByteArray().deserializer(),
                arguments[1], arguments[2])
            .addProcessor("merge", Merge::new, "events")
            .addStateStore(Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("ledger"),
                               Serdes.Bytes(), Serdes.ByteArray()),
                "merge");
    Properties settings = new Properties();
    settings.put("application.id", "peer-" + System.nanoTime());
    settings.put("bootstrap.servers", arguments[0]);
    settings.put("state.dir", arguments[4]);
    settings.put("consumer.max.poll.records", 10_000);
    settings.put("consumer.fetch.min.bytes", 100_000);
    settings.put("producer.batch.size", 200_000);
    settings.put("producer.linger.ms", 100);
    KafkaStreams streams = new KafkaStreams(topology, settings);
    streams.start();
    done.await();
    streams.close();
  }

  private String figures() {
    Map<Integer, long[]> bins = new TreeMap<>();
    histograms.forEach((cell, counts) -> {
      if ((cell >> 16 & 0xFFFF) != 0)
        return;
      long[] sum = bins.computeIfAbsent((int) (cell & 0xFFFF), key -> new long[2]);
      sum[0] += counts[0];
      sum[1] += counts[1];
    });
    long[][] confusion = new long[2][2];
    double negativesBelow = 0;
    double pairs = 0;
    for (Map.Entry<Integer, long[]> bin : bins.entrySet()) {
      long[] counts = bin.getValue();
      pairs += counts[1] * (negativesBelow + counts[0] / 2.0);
      negativesBelow += counts[0];
      for (int outcome = 0; outcome < 2; outcome++)
        confusion[bin.getKey() >= bin(0.05) ? 1 : 0][outcome] += counts[outcome];
    }
    double auc = pairs / negativesBelow / (confusion[0][1] + confusion[1][1]);
    return String.format(
        "\"scores\": %s, \"roc_auc\": %s, \"tp\": %s, \"fp\": %s, \"tn\": %s, \"fn\": %s", scores,
        auc, confusion[1][1], confusion[1][0], confusion[0][0], confusion[0][1]);
  }

  private static double cpuSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }

  /** Takes the brokers, the two topics, the number of their records, and a folder for the state. */
  public static void main(String[] arguments) throws InterruptedException {
    long records = Long.parseLong(arguments[3]);
    new Join(Math.min(records, 500_000)).run(arguments);
    double cpu = cpuSeconds();
    long started = System.nanoTime();
    Join join = new Join(records);
    join.run(arguments);
    System.out.printf("{%s, \"cpu_seconds\": %s, \"wall_seconds\": %s}%n", join.figures(),
        cpuSeconds() - cpu, (System.nanoTime() - started) / 1e9);
  }
}
