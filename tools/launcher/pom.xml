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
  <artifactId>launcher</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>The jshmem command</description>

  <properties>
    <test.jvm.flags>-XX:TieredStopAtLevel=1</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shmem-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shmem-data</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>placement</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>report</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
