<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>samples</artifactId>
  <name>JSHMEM ${project.artifactId}</name>
  <description>Programs to learn from</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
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
      <artifactId>shmem-solvers</artifactId>
    </dependency>
  </dependencies>
</project>
