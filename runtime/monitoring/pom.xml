<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>monitoring</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>Traffic monitoring, and profile and trace files</description>

  <properties>
    <test.jvm.flags>--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED --add-exports=java.base/sun.nio.ch=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED -Dslf4j.internal.verbosity=ERROR</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>collectives</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-shm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>transport-tcp</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
