<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.asterism</groupId>
    <artifactId>asterism-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>asterism-exec</artifactId>
  <name>Asterism execution</name>
  <description>Contracts, plans, cursors, the shuffle, vworkers and aggregates.</description>

  <dependencies>
    <dependency>
      <groupId>io.asterism</groupId>
      <artifactId>asterism-data</artifactId>
    </dependency>
  </dependencies>
</project>
