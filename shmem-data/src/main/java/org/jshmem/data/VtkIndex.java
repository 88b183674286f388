package org.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jshmem.data.files.SharedPaths;

/** The {@code .pvd} file of a {@link VtkSeries}, which lists the time and the file of each snapshot. */
final class VtkIndex {
    static final String SUFFIX = ".pvd";

    /** About a million snapshots. */
    private static final long MAX_BYTES = 64 << 20;

    record VtkSnapshot(double time, long number) {}

    private final Path path;
    private final String stem;
    private final Pattern snapshotName;

    /** The path's name ends in the suffix. */
    VtkIndex(Path path) {
        String name = String.valueOf(path.getFileName());
        this.path = path;
        this.stem = name.substring(0, name.length() - SUFFIX.length());
        this.snapshotName = Pattern.compile(Pattern.quote(stem) + "_([0-9]{6,15})\\.vti");
    }

    /** Text as the value of an XML attribute. It has no control characters. */
    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    Path snapshotFile(long number) {
        return path.resolveSibling(String.format(Locale.ROOT, "%s_%06d.vti", stem, number));
    }

    /** What the file lists, if there is one. Anything else than a series of this name is refused, and so is kept. */
    List<VtkSnapshot> read() throws IOException {
        Path file = SharedPaths.resolve(path);
        if (Files.notExists(file)) {
            return List.of();
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException(SharedPaths.NOT_REGULAR);
        }
        if (Files.size(file) > MAX_BYTES) {
            throw notThisSeries("it has more than " + (MAX_BYTES >> 20) + " MiB");
        }
        XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
        parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = Files.newInputStream(file)) {
            return Files.size(file) == 0 ? List.of() : parse(parsers.createXMLStreamReader(in));
        } catch (XMLStreamException | NumberFormatException e) {
            throw notThisSeries(String.valueOf(e.getMessage()).replace('\n', ' '));
        }
    }

    byte[] encode(List<VtkSnapshot> snapshots) {
        StringBuilder text = new StringBuilder("""
                <?xml version="1.0" encoding="UTF-8"?>
                <VTKFile type="Collection" version="1.0">
                  <Collection>
                """);
        for (VtkSnapshot snapshot : snapshots) {
            String file = escape(String.valueOf(snapshotFile(snapshot.number).getFileName()));
            text.append("    <DataSet timestep=\"" + snapshot.time + "\" file=\"" + file + "\"/>\n");
        }
        return text.append("  </Collection>\n</VTKFile>\n").toString().getBytes(UTF_8);
    }

    private List<VtkSnapshot> parse(XMLStreamReader xml) throws XMLStreamException, IOException {
        xml.nextTag();
        if (!xml.getLocalName().equals("VTKFile") || !"Collection".equals(xml.getAttributeValue(null, "type"))) {
            throw notThisSeries("it is no VTK collection");
        }
        List<VtkSnapshot> snapshots = new ArrayList<>();
        while (xml.hasNext()) {
            if (xml.next() == XMLStreamConstants.START_ELEMENT
                    && xml.getLocalName().equals("DataSet")) {
                Matcher name = snapshotName.matcher(String.valueOf(xml.getAttributeValue(null, "file")));
                if (!name.matches()) {
                    throw notThisSeries("it lists a file that is not named like "
                            + snapshotFile(0).getFileName());
                }
                double time = Double.parseDouble(String.valueOf(xml.getAttributeValue(null, "timestep")));
                snapshots.add(new VtkSnapshot(time, Long.parseLong(name.group(1))));
            }
        }
        return snapshots;
    }

    private static IOException notThisSeries(String finding) {
        return new IOException("the file exists, but VtkSeries did not write it under this name (" + finding
                + "). Move it away, or give the series another name.");
    }
}
