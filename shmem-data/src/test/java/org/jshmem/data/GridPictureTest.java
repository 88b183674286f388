package org.jshmem.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GridPictureTest {
    @ShmemTest(
            pes = {2, 3, 5, 7, 12},
            spml = "mixed")
    void aPictureHasTheSameBytesOnAnyPeCount(Shmem shmem, @TempDir Path folder) throws IOException {
        Team alone = shmem.world().split(shmem.myPe(), 0);
        for (int[] shape : new int[][] {{2, 3}, {5, 9, 4}, {3, 5000}}) {
            SerialGrid serial = new SerialGrid(shape, 1, new boolean[shape.length], SerialGrid.noise(1));
            serial.build(shmem.world()).writePng(folder.resolve("all.png"));
            if (shmem.myPe() == 0) {
                serial.build(alone).writePng(folder.resolve("one.png"));
                assertEquals(-1, Files.mismatch(folder.resolve("one.png"), folder.resolve("all.png")));
            }
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void theMiddlePlaneIsShownWithRowsDownAndItsFiniteRange(Shmem shmem, @TempDir Path folder) throws IOException {
        double[][] plane = {{-2.5, 0, 2.5, Double.NaN}, {Double.NEGATIVE_INFINITY, 0, 0, Double.POSITIVE_INFINITY}};
        FloatGrid u = FloatGrid.builder(shmem, 5, 2, 4).build();
        u.fill((i, j, k) -> i == 2 ? plane[j][k] : 99);
        Path file = folder.resolve("u.png");
        u.writePng(file);
        BufferedImage image = ImageIO.read(file.toFile());
        assertEquals(List.of(512, 256 + PictureLegend.HEIGHT), List.of(image.getWidth(), image.getHeight()));
        int[][] colours = {{0, 126, 252, 253}, {0, 126, 126, 252}};
        for (int point = 0; point < 8; point++) {
            assertEquals(
                    colours[point / 4][point % 4], image.getRaster().getSample(point % 4 * 128, point / 4 * 128, 0));
        }
        assertEquals(0xFFFF0000, image.getRGB(511, 0));
        assertThat(Files.readString(file, ISO_8859_1)).contains("from -2.5 to 2.5");
        assertThatThrownBy(() -> u.writePng(folder.resolve("absent/u.png")))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("no such file or folder");
    }

    @ShmemTest(pes = 1, spml = "shm")
    void anyShapeAndAnyValuesFitTheLimit(Shmem shmem, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("u.png");
        double[] scales = {0, Double.NaN, Double.MAX_VALUE, Double.MIN_VALUE};
        int[][] shapes = {{1, 1}, {100_000, 1}, {2, 100_000}, {2048, 2049}};
        for (int n = 0; n < shapes.length; n++) {
            double scale = scales[n];
            DoubleGrid u = DoubleGrid.builder(shmem, shapes[n]).build();
            u.fill((i, _) -> i == 0 ? -scale : scale);
            u.writePng(file);
            BufferedImage image = ImageIO.read(file.toFile());
            assertThat(List.of(image.getWidth(), image.getHeight())).allMatch(side -> side > 16 && side <= 2048);
        }
    }

    @Test
    void theScaleGetsLighterAllTheWayAndCloseEndsGetMoreDigits() {
        byte[] palette = ColourScale.palette();
        double before = 0;
        for (int step = 0; step < ColourScale.STEPS; step += 6) {
            double luminance = 0;
            double[] shares = {0.2126, 0.7152, 0.0722};
            for (int channel = 0; channel < 3; channel++) {
                luminance += shares[channel] * Math.pow(Byte.toUnsignedInt(palette[3 * step + channel]) / 255.0, 2.2);
            }
            assertThat(luminance).isGreaterThan(before);
            before = luminance;
        }
        PictureLegend close = new PictureLegend(100, 100.00002);
        PictureLegend far = new PictureLegend(-1.23456e-9, 1e300);
        assertThat(List.of(close.low, close.high, far.low, far.high))
                .containsExactly("100", "100.00002", "-1.235E-9", "1E+300");
    }
}
