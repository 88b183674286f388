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
  <artifactId>distribution</artifactId>
  <packaging>pom</packaging>
  <name>JSHMEM ${project.artifactId}</name>
  <description>The release archive, and the jars that bin/jshmem runs in a checkout</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>samples</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>benchmarks</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shmem-data</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jshmem</groupId>
      <artifactId>shmem-solvers</artifactId>
    </dependency>
    <!-- Optional for Maven users, always there under the launcher. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/archive.xml</descriptor>
              </descriptors>
              <finalName>jshmem-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- How bin/jshmem builds: mvn -Pimage -pl tools/distribution -am compile jar:jar -->
      <id>image</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.8.1</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${project.basedir}/../../target/image/lib</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
